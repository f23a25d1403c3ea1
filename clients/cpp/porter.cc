#include "porter.h"

#include <iostream>
#include <sstream>
#include <utility>

namespace {

// The body chooses the ids of agents and goals. The minds choose those of actions and queries.
constexpr uint64_t kAgent = 1;
constexpr uint64_t kGoal = 1;

mw::Term Structure(const std::string& name, const std::string& atom) {
  mw::Term term;
  term.set_name(name);
  term.add_args()->set_name(atom);
  return term;
}

std::string Text(const mw::Term& term) {
  std::ostringstream text;
  if (term.value_case() == mw::Term::kNumber) text << term.number();
  text << term.name() << term.text();
  if (term.list() || !term.args().empty()) {
    text << (term.list() ? "[" : "(");
    for (int i = 0; i < term.args_size(); ++i) text << (i ? "," : "") << Text(term.args(i));
    text << (term.list() ? "]" : ")");
  }
  return text.str();
}

}  // namespace

mw::Manifest Porter::Manifest() {
  mw::Manifest manifest;
  manifest.set_kind("porter");
  const auto add = [&](const char* name, uint32_t arity, mw::ActionKind kind, const char* channel) {
    mw::ActionSpec* action = manifest.add_actions();
    action->set_name(name);
    action->set_arity(arity);
    action->set_kind(kind);
    if (channel) action->add_channels(channel);
  };
  add("walk", 1, mw::ACTION_KIND_FIXED, "legs");
  add("open", 1, mw::ACTION_KIND_FIXED, "hands");
  add("hum", 0, mw::ACTION_KIND_OPEN, "mouth");
  add("say", 1, mw::ACTION_KIND_ATOMIC, nullptr);
  return manifest;
}

Porter::Porter(mw::Term goal) : goal_(std::move(goal)) {}

void Porter::Act() {
  for (auto next = running_.begin(); next != running_.end();) {
    auto& [id, action] = *next++;  // End() erases it
    ++action.ticks;
    if (action.term.name() == "open") {
      End(id, mw::ACTION_STATUS_FAILED, "locked");
    } else if (action.term.name() == "walk") {
      ++steps_;
      if (action.ticks >= action.term.args(0).number()) End(id, mw::ACTION_STATUS_SUCCEEDED);
    }
  }
}

void Porter::Resync() {
  for (const auto& [id, action] : running_) std::cout << "lost " << Text(action.term) << std::endl;
  running_.clear();
  saw_door_ = false;
  frames_ = 0;
  next_.Clear();

  // Minds that remember this agent and this goal go on with them.
  mw::Spawn* spawn = next_.add_spawns();
  spawn->set_agent(kAgent);
  spawn->set_name("pat");
  spawn->set_mind("porter");  // porter.asl
  spawn->set_body("porter");
  mw::GoalChange* change = next_.add_goals();
  change->set_agent(kAgent);
  change->mutable_add()->set_id(kGoal);
  *change->mutable_add()->mutable_goal() = goal_;
}

void Porter::Obey(const mw::MindFrame& answer) {
  for (const mw::Command& command : answer.commands()) {
    if (command.agent() != kAgent) continue;
    if (command.has_start()) Start(command.start().id(), command.start().action());
    if (command.order_case() == mw::Command::kCancel) End(command.cancel(), mw::ACTION_STATUS_CANCELLED);
    while (command.has_flush() && !running_.empty()) End(running_.begin()->first, mw::ACTION_STATUS_CANCELLED);
  }
  for (const mw::SenseQuery& query : answer.queries()) Answer(query);
  for (const mw::GoalOutcome& outcome : answer.outcomes()) achieved_ = outcome.ending() == mw::GOAL_ENDING_SUCCEEDED;
  for (const mw::Problem& problem : answer.problems()) {
    std::cerr << "problem: " << problem.message() << "\n";
    if (problem.kind() == mw::PROBLEM_KIND_SPAWN_REFUSED) achieved_ = false;
  }
}

mw::BodyFrame Porter::TakeFrame(uint64_t tick, uint64_t time_ms) {
  // A percept is sent only when it comes or goes.
  const bool sees_door = steps_ >= 3;
  if (sees_door != std::exchange(saw_door_, sees_door)) {
    mw::Percept* percept = next_.add_percepts();
    percept->set_agent(kAgent);
    *percept->mutable_term() = Structure("see", "door");
    percept->set_removed(!sees_door);
  }
  next_.set_number(++frames_);
  next_.set_tick(tick);
  next_.set_time_ms(time_ms);
  return std::exchange(next_, {});
}

void Porter::Start(uint64_t id, const mw::Term& action) {
  running_[id].term = action;
  const bool has_one_argument = action.name() == "walk" || action.name() == "open" || action.name() == "say";
  if (has_one_argument ? action.args_size() != 1 : action.name() != "hum") {
    End(id, mw::ACTION_STATUS_FAILED, "unknown_action");
  } else if (action.name() == "say") {
    End(id, mw::ACTION_STATUS_SUCCEEDED);
  }
}

void Porter::End(uint64_t id, mw::ActionStatus status, const std::string& reason) {
  const auto ended = running_.extract(id);
  if (!ended) return;  // a cancel crossed its final report
  mw::ActionReport* report = next_.add_reports();
  report->set_action(id);
  report->set_status(status);
  if (!reason.empty()) report->mutable_reason()->set_name(reason);

  const char* how = status == mw::ACTION_STATUS_SUCCEEDED ? "done" : reason.empty() ? "cancelled" : "failed";
  std::cout << how << " " << Text(ended.mapped().term) << std::endl;
}

// Every query gets one answer, even if nothing matches.
void Porter::Answer(const mw::SenseQuery& query) {
  mw::SenseAnswer* answer = next_.add_answers();
  answer->set_query(query.id());
  const mw::Term& pattern = query.pattern();
  if (pattern.name() != "key" || pattern.args_size() != 1) return;
  for (const char* key : {"brass", "iron"}) {
    const bool matches = pattern.args(0).value_case() == mw::Term::kVariable || pattern.args(0).name() == key;
    if (matches) *answer->add_matches() = Structure("key", key);
  }
}

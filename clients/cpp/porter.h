// A whole body: one porter, who walks, tries doors, hums and talks. Replace this with your game.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "mind_link.h"

class Porter {
 public:
  // What this kind of body can do. A program that calls anything else is refused at its spawn.
  static mw::Manifest Manifest();

  explicit Porter(mw::Term goal);

  // Moves each running action on by one tick.
  void Act();
  // After each Welcome: stops all actions with no report, and tells the minds everything afresh.
  void Resync();
  // Carries out the minds' answer.
  void Obey(const mw::MindFrame& answer);
  // All that has changed since the last frame.
  mw::BodyFrame TakeFrame(uint64_t tick, uint64_t time_ms);

  // Whether the goal was achieved, once it has ended.
  std::optional<bool> achieved() const { return achieved_; }

 private:
  struct Action {
    mw::Term term;
    int ticks = 0;
  };

  void Start(uint64_t id, const mw::Term& action);
  // The one place where an action ends, so each gets exactly one final report.
  void End(uint64_t id, mw::ActionStatus status, const std::string& reason = "");
  void Answer(const mw::SenseQuery& query);

  const mw::Term goal_;
  std::optional<bool> achieved_;
  int steps_ = 0;
  std::map<uint64_t, Action> running_;

  // What the minds have been told, and what they are told next.
  bool saw_door_ = false;
  uint64_t frames_ = 0;
  mw::BodyFrame next_;
};

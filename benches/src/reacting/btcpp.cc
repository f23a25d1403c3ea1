// The structure of structure.rs as a BehaviorTree.CPP tree. It answers the lines that side.rs describes.

#include <behaviortree_cpp/bt_factory.h>

#include <cstdint>
#include <ctime>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

namespace {

constexpr unsigned kChoosers = 21, kNodes = 85, kGuards = 3;

uint64_t Mix(uint64_t value) {
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  value *= kOdd;
  return (value ^ value >> 32) * kOdd;
}

struct Actions {
  std::vector<uint8_t> running;
  uint64_t sum = 0, checksum = 0, starts = 0;

  void Set(uint64_t agent, unsigned leaf) {
    sum += Mix(agent << 8 | leaf) - Mix(agent << 8 | running[agent]);
    running[agent] = leaf;
  }
};

// Reads the agent's facts through a pointer, which is much faster than a port or the blackboard.
class Holds : public BT::ConditionNode {
 public:
  Holds(const std::string& name, const BT::NodeConfig& config, const uint64_t* bits, unsigned fact)
      : ConditionNode(name, config), bits_(bits), fact_(fact) {}

  BT::NodeStatus tick() override { return *bits_ >> fact_ & 1 ? BT::NodeStatus::SUCCESS : BT::NodeStatus::FAILURE; }

 private:
  const uint64_t* bits_;
  unsigned fact_;
};

class Act : public BT::StatefulActionNode {
 public:
  Act(const std::string& name, const BT::NodeConfig& config, Actions* actions, unsigned agent, unsigned leaf)
      : StatefulActionNode(name, config), actions_(actions), agent_(agent), leaf_(leaf) {}

  BT::NodeStatus onStart() override {
    ++actions_->starts;
    actions_->Set(agent_, leaf_);
    return BT::NodeStatus::RUNNING;
  }

  BT::NodeStatus onRunning() override { return BT::NodeStatus::RUNNING; }

  // A fallback halts a later child only after it has started an earlier one.
  void onHalted() override {
    if (actions_->running[agent_] == leaf_) actions_->Set(agent_, 0);
  }

 private:
  Actions* actions_;
  unsigned agent_, leaf_;
};

std::string Xml(unsigned facts, unsigned node) {
  if (node >= kChoosers) return "<Act" + std::to_string(node) + "/>";
  const unsigned first = kGuards * (facts == kChoosers * kGuards ? node : (node >= 1) + (node >= 5));
  std::string xml = "<ReactiveFallback>";
  for (unsigned rule = 0; rule < kGuards; ++rule) {
    xml += "<ReactiveSequence><Holds" + std::to_string(first + rule) + "/>" + Xml(facts, node * 4 + 1 + rule) +
           "</ReactiveSequence>";
  }
  return xml + Xml(facts, node * 4 + 1 + kGuards) + "</ReactiveFallback>";
}

std::vector<BT::Tree> Plant(BT::BehaviorTreeFactory& factory, unsigned facts, const std::vector<uint64_t>& agents,
                            Actions& actions) {
  unsigned agent = 0;
  for (unsigned fact = 0; fact < facts; ++fact) {
    factory.registerBuilder({BT::NodeType::CONDITION, "Holds" + std::to_string(fact), {}, {}},
                            [&, fact](const std::string& name, const BT::NodeConfig& config) {
                              return std::make_unique<Holds>(name, config, &agents[agent], fact);
                            });
  }
  for (unsigned leaf = kChoosers; leaf < kNodes; ++leaf) {
    factory.registerBuilder({BT::NodeType::ACTION, "Act" + std::to_string(leaf), {}, {}},
                            [&, leaf](const std::string& name, const BT::NodeConfig& config) {
                              return std::make_unique<Act>(name, config, &actions, agent, leaf);
                            });
  }
  factory.registerBehaviorTreeFromText(R"(<root BTCPP_format="4"><BehaviorTree ID="Chooser">)" + Xml(facts, 0) +
                                       "</BehaviorTree></root>");
  std::vector<BT::Tree> trees;
  trees.reserve(agents.size());
  for (; agent < agents.size(); ++agent) trees.push_back(factory.createTree("Chooser"));
  return trees;
}

bool ReadLine(unsigned& first, std::vector<uint64_t>& others) {
  std::string line;
  std::getline(std::cin, line);
  std::istringstream words(line);
  if (!(words >> first)) return false;
  others.clear();
  for (uint64_t number; words >> number;) others.push_back(number);
  return true;
}

uint64_t CpuNanos() {
  timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return now.tv_sec * uint64_t{1'000'000'000} + now.tv_nsec;
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  std::cout << "ready" << std::endl;
  unsigned facts;
  std::vector<uint64_t> agents;
  if (!ReadLine(facts, agents)) return 0;
  Actions actions{std::vector<uint8_t>(agents.size())};
  BT::BehaviorTreeFactory factory;
  std::vector<BT::Tree> trees = Plant(factory, facts, agents, actions);

  // The first round is one tick with no changes.
  unsigned each_tick = 0;
  std::vector<uint64_t> pairs;
  do {
    const uint64_t start = CpuNanos();
    size_t next = 0;
    do {
      for (unsigned i = 0; i < each_tick; ++i, next += 2) agents[pairs[next]] ^= uint64_t{1} << pairs[next + 1];
      for (BT::Tree& tree : trees) tree.tickExactlyOnce();
      actions.checksum = Mix(actions.checksum ^ actions.sum);
    } while (next < pairs.size());
    const uint64_t cpu = CpuNanos() - start;
    std::cout << cpu << ' ' << actions.checksum << ' ' << actions.starts << std::endl;
  } while (ReadLine(each_tick, pairs));
}

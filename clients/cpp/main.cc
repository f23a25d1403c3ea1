// The game loop: gives the porter one goal, and runs until that has ended.

#include <chrono>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "mind_link.h"
#include "porter.h"

constexpr uint64_t kTickMs = 20;

int Usage() {
  std::cerr << "usage: porter URL GOAL [NUMBER...]\n       porter http://127.0.0.1:50051 tour\n";
  return 2;
}

int main(int argc, char** argv) {
  if (argc < 3) return Usage();
  mw::Term goal;
  goal.set_name(argv[2]);
  for (int i = 3; i < argc; ++i) {
    char* end = nullptr;
    const double number = std::strtod(argv[i], &end);
    if (end == argv[i] || *end || !std::isfinite(number)) return Usage();
    goal.add_args()->set_number(number);
  }

  mw::Hello hello;
  hello.set_world_id("lodge");
  *hello.add_bodies() = Porter::Manifest();
  if (const char* token = std::getenv("MINDWIRE_TOKEN")) hello.set_token(token);

  Porter porter(goal);
  MindLink link(argv[1], hello);
  for (uint64_t tick = 0;; ++tick) {
    // From here to the sleep is what goes into an engine's tick. None of it waits for the network.
    porter.Act();
    if (const auto envelope = link.Poll()) {
      if (envelope->has_refusal()) {
        std::cerr << "error: the mind server refused this world: " << envelope->refusal().message() << "\n";
        return 1;
      }
      if (envelope->has_welcome()) porter.Resync();
      if (envelope->has_frame()) porter.Obey(envelope->frame());
      if (const auto achieved = porter.achieved()) {
        std::cout << (*achieved ? "the goal is achieved" : "the goal is not achieved") << std::endl;
        return *achieved ? 0 : 1;
      }
      link.Send(porter.TakeFrame(tick, tick * kTickMs));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(kTickMs));
  }
}

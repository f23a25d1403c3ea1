// The line to a mind server. It knows nothing of the game, so it can go into an engine as it is.

#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

// clang-format off
#include "mind_macros_off.h"
#include "mindwire/v1/messages.pb.h"
#include "mind_macros_on.h"
// clang-format on

namespace grpc {
class ClientContext;
}

namespace mw = mindwire::v1;

// Dials, and dials again when the stream breaks, on a thread of its own. One frame is in flight at a time: each
// envelope from Poll() is owed one frame through Send(). Neither call waits.
class MindLink {
 public:
  // `url` is `host:port`, `http://host:port` or `https://host:port`.
  MindLink(std::string url, mw::Hello hello);
  ~MindLink();

  // A Welcome, after which the body resyncs; an answer; or a Refusal, after which nothing more comes.
  std::optional<mw::AttachResponse> Poll();
  void Send(mw::BodyFrame frame);

 private:
  void Run();
  // One stream, from Hello to its end. False if dialling again would not help.
  bool Attach();
  void Remember(const mw::AttachResponse& envelope);
  // Hands the envelope to the game, and waits for its frame. False if the game is over.
  bool Trade(const mw::AttachResponse& envelope, mw::BodyFrame* frame);

  // Only the link's thread uses these.
  const std::string url_;
  mw::Hello hello_;
  std::string last_trouble_;
  bool answered_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<mw::AttachResponse> incoming_;
  std::optional<mw::BodyFrame> outgoing_;
  grpc::ClientContext* call_ = nullptr;
  bool trading_ = false;
  bool closing_ = false;
  std::thread thread_;
};

#include "mind_link.h"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <random>
#include <utility>

// clang-format off
#include "mind_macros_off.h"
#include <grpcpp/grpcpp.h>
#include "mindwire/v1/service.grpc.pb.h"
#include "mind_macros_on.h"
// clang-format on

namespace {

constexpr int kFirstBackoffMs = 20;
constexpr int kLongestBackoffMs = 1000;

// A channel of its own for each dial, so that gRPC's backoff of up to two minutes never applies.
std::shared_ptr<grpc::Channel> Dial(const std::string& url) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);  // finds a network that was cut
  arguments.SetMaxReceiveMessageSize(-1);                // Hello.part_bytes is 0, so answers come whole
  const bool secure = url.rfind("https://", 0) == 0;
  const size_t scheme = url.find("://");
  return grpc::CreateCustomChannel(scheme == std::string::npos ? url : url.substr(scheme + 3),
                                   secure ? grpc::SslCredentials({}) : grpc::InsecureChannelCredentials(), arguments);
}

bool IsFinal(const mw::Refusal& refusal) {
  switch (refusal.kind()) {
    case mw::REFUSAL_KIND_NO_HELLO:
    case mw::REFUSAL_KIND_SHUTTING_DOWN:
    case mw::REFUSAL_KIND_UNAVAILABLE:
    case mw::REFUSAL_KIND_DIVERGED:
      return false;
    default:
      return true;
  }
}

}  // namespace

MindLink::MindLink(std::string url, mw::Hello hello) : url_(std::move(url)), hello_(std::move(hello)) {
  std::random_device random;
  hello_.set_protocol_version(1);
  hello_.set_instance(std::uniform_int_distribution<uint64_t>(1)(random));
  thread_ = std::thread(&MindLink::Run, this);
}

MindLink::~MindLink() {
  {
    std::lock_guard lock(mutex_);
    closing_ = true;
    // Between frames the stream is closed in good order. A wait for the server is cut short.
    if (call_ && !trading_) call_->TryCancel();
  }
  changed_.notify_all();
  thread_.join();
}

std::optional<mw::AttachResponse> MindLink::Poll() {
  std::lock_guard lock(mutex_);
  return std::exchange(incoming_, std::nullopt);
}

void MindLink::Send(mw::BodyFrame frame) {
  std::lock_guard lock(mutex_);
  outgoing_ = std::move(frame);
  changed_.notify_all();
}

void MindLink::Run() {
  std::random_device random;
  int backoff_ms = kFirstBackoffMs;
  while (Attach()) {
    backoff_ms = std::exchange(answered_, false) ? kFirstBackoffMs : std::min(backoff_ms * 2, kLongestBackoffMs);
    const std::chrono::milliseconds wait(std::uniform_int_distribution(backoff_ms / 2, backoff_ms)(random));
    std::unique_lock lock(mutex_);
    if (changed_.wait_for(lock, wait, [&] { return closing_; })) return;
  }
}

bool MindLink::Attach() {
  grpc::ClientContext call;
  {
    std::lock_guard lock(mutex_);
    if (closing_) return false;
    call_ = &call;
  }
  const auto service = mw::MindService::NewStub(Dial(url_));
  const auto stream = service->Attach(&call);
  mw::AttachRequest request;
  hello_.set_dial(hello_.dial() + 1);
  *request.mutable_hello() = hello_;
  // A write that fails needs no check: the next read gives the Refusal, or fails too.
  stream->Write(request);

  std::optional<mw::AttachResponse> refused;
  for (mw::AttachResponse envelope; stream->Read(&envelope);) {
    if (envelope.has_refusal()) refused = envelope;
    if (!envelope.has_welcome() && !envelope.has_frame()) continue;
    Remember(envelope);
    if (Trade(envelope, request.mutable_frame())) {
      stream->Write(request);
    } else {
      stream->WritesDone();  // the server stores the minds, and ends the stream
    }
  }
  const grpc::Status status = stream->Finish();

  std::lock_guard lock(mutex_);
  call_ = nullptr;
  if (refused && IsFinal(refused->refusal())) {
    incoming_ = refused;
    return false;
  }
  if (!closing_ && std::exchange(last_trouble_, status.error_message()) != status.error_message()) {
    std::cerr << "waiting for the mind server at " << url_ << " (" << last_trouble_ << ")\n";
  }
  return true;
}

// What the next Hello must say, so that it gets the same minds, and not a new game's.
void MindLink::Remember(const mw::AttachResponse& envelope) {
  if (envelope.has_welcome()) {
    hello_.set_opening(mw::OPENING_RESYNC);
    hello_.set_epoch(envelope.welcome().epoch());
    hello_.clear_save();
    last_trouble_.clear();
  }
  answered_ = envelope.has_frame();
  for (const mw::Command& command : envelope.frame().commands()) {
    hello_.set_last_action(std::max(hello_.last_action(), command.start().id()));
  }
}

bool MindLink::Trade(const mw::AttachResponse& envelope, mw::BodyFrame* frame) {
  std::unique_lock lock(mutex_);
  incoming_ = envelope;
  trading_ = true;
  changed_.wait(lock, [&] { return outgoing_ || closing_; });
  trading_ = false;
  if (closing_) return false;
  *frame = *std::exchange(outgoing_, std::nullopt);
  return true;
}

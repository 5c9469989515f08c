#include "server/hiveserver2/client_session.h"

namespace hqlc::server {

ClientSession::ClientSession(ConnectionOptions options)
    : connection_(std::move(options)), thread_([this] {
        while (const std::shared_ptr<Operation> operation = next()) operation->run(connection_);
      }) {}

ClientSession::~ClientSession() {
  const std::lock_guard lock(mutex_);
  isClosing_ = true;
  changed_.notify_one();
}

void ClientSession::submit(std::shared_ptr<Operation> operation) {
  const std::lock_guard lock(mutex_);
  std::erase_if(queue_,
                [](const auto& queued) { return queued->state() != Operation::State::Pending; });
  queue_.push_back(std::move(operation));
  changed_.notify_one();
}

std::shared_ptr<Operation> ClientSession::next() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return isClosing_ || !queue_.empty(); });
  if (isClosing_) return nullptr;
  std::shared_ptr<Operation> operation = std::move(queue_.front());
  queue_.pop_front();
  return operation;
}

}  // namespace hqlc::server

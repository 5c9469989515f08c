#pragma once

#include <deque>

#include "driver/large_stack.h"
#include "server/hiveserver2/operation.h"

namespace hqlc::server {

/// A connection of the driver, and the thread that runs its operations one after another.
class ClientSession {
 public:
  explicit ClientSession(ConnectionOptions options);
  /// Waits for the operation in progress, so cancel it first.
  ~ClientSession();
  ClientSession(const ClientSession&) = delete;
  ClientSession& operator=(const ClientSession&) = delete;

  void submit(std::shared_ptr<Operation> operation);

 private:
  /// Null once the session is closing.
  std::shared_ptr<Operation> next();

  Connection connection_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::shared_ptr<Operation>> queue_;
  bool isClosing_ = false;
  LargeStackThread thread_;
};

}  // namespace hqlc::server

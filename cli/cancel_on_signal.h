#pragma once

#include "driver/connection.h"

namespace hqlc::cli {

/// While it lives, signals cancel the connection's statement.
class CancelOnSignal {
 public:
  enum class Mode : uint8_t {
    /// The first SIGINT or SIGTERM cancels; a second ends the process.
    Script,
    /// SIGINT cancels, however often it comes.
    Shell,
  };

  CancelOnSignal(Connection& connection, Mode mode);
  ~CancelOnSignal();
  CancelOnSignal(const CancelOnSignal&) = delete;
  CancelOnSignal& operator=(const CancelOnSignal&) = delete;
};

}  // namespace hqlc::cli

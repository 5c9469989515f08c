#pragma once

#include <string>

#include "common/settings.h"
#include "common/values/datum.h"

namespace hqlc {

/// The state of a connection that a statement's meaning depends on.
struct Session {
  Settings settings;
  std::string database = "default";
  std::string user;
  /// When the statement began, in nanoseconds since 1970 UTC.
  Int128 now = 0;
};

}  // namespace hqlc

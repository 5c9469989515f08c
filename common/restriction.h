#pragma once

namespace hqlc {

/// How functions learn that the connection may not read this machine's files. The driver sets it
/// before each statement of a restricted connection, so a script cannot undo it.
constexpr char kRestrictedSetting[] = "hqlc.connection.restricted";

}  // namespace hqlc

#pragma once

#include "common/settings.h"

namespace hqlc {

/// The namespaces of `${...}` and SET, other than the settings, which are `hiveconf:`.
struct Variables {
  Properties hivevar;
  /// Java's system properties.
  Properties system;
  bool readsEnvironment = true;
};

/// The value of "day", "hivevar:day", "hiveconf:day", "system:user.name" or "env:HOME". As in Hive,
/// a bare name is a hivevar and never a setting.
std::optional<std::string> findVariable(std::string_view name, const Variables& variables,
                                        const Settings& settings);

/// `SET key=value`. Here a bare key is a setting.
void assignVariable(std::string_view key, std::string value, Variables& variables,
                    Settings& settings);

}  // namespace hqlc

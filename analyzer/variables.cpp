#include "analyzer/variables.h"

#include <cstdlib>

namespace hqlc {
namespace {

bool removePrefix(std::string_view& name, std::string_view prefix) {
  if (!name.starts_with(prefix)) return false;
  name.remove_prefix(prefix.size());
  return true;
}

std::optional<std::string> copyOf(std::optional<std::string_view> value) {
  return value ? std::optional<std::string>(*value) : std::nullopt;
}

}  // namespace

std::optional<std::string> findVariable(std::string_view name, const Variables& variables,
                                        const Settings& settings) {
  if (removePrefix(name, "hiveconf:") || removePrefix(name, "metaconf:")) {
    return copyOf(settings.find(name));
  }
  if (removePrefix(name, "system:")) return copyOf(lookup(variables.system, name));
  if (removePrefix(name, "env:")) {
    const char* value =
        variables.readsEnvironment ? std::getenv(std::string(name).c_str()) : nullptr;
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
  }
  removePrefix(name, "hivevar:");
  return copyOf(lookup(variables.hivevar, name));
}

void assignVariable(std::string_view key, std::string value, Variables& variables,
                    Settings& settings) {
  if (removePrefix(key, "hivevar:")) {
    variables.hivevar[std::string(key)] = std::move(value);
  } else if (removePrefix(key, "system:")) {
    variables.system[std::string(key)] = std::move(value);
  } else {
    if (!removePrefix(key, "hiveconf:")) removePrefix(key, "metaconf:");
    settings.set(std::string(key), std::move(value));
  }
}

}  // namespace hqlc

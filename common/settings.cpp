#include "common/settings.h"

#include "common/diagnostic.h"
#include "common/strings.h"

namespace hqlc {

std::optional<std::string_view> lookup(const Properties& properties, std::string_view key) {
  const auto found = properties.find(key);
  if (found == properties.end()) return std::nullopt;
  return found->second;
}

std::optional<std::string_view> Settings::find(std::string_view key) const {
  const auto value = lookup(values_, key);
  return value ? value : lookup(settingDefaults(), key);
}

bool Settings::flag(std::string_view key) const {
  const std::string_view value = trim(text(key));
  if (equalsIgnoreCase(value, "true")) return true;
  return !equalsIgnoreCase(value, "false") && lookup(settingDefaults(), key) == "true";
}

int64_t Settings::integer(std::string_view key) const {
  const auto value = toInteger(trim(text(key)));
  if (!value) fail("the setting {} must be an integer, not '{}'", key, text(key));
  return *value;
}

}  // namespace hqlc

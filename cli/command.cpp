#include "cli/command.h"

#include "common/diagnostic.h"
#include "common/strings.h"

namespace hqlc::cli {

const std::vector<std::string>& Arguments::all(std::string_view name) const {
  static const std::vector<std::string> kNone;
  const auto found = values_.find(name);
  return found != values_.end() ? found->second : kNone;
}

std::optional<std::string> Arguments::value(std::string_view name) const {
  const std::vector<std::string>& values = all(name);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

int64_t Arguments::number(std::string_view name, int64_t least, int64_t most,
                          std::optional<int64_t> usual) const {
  if (usual && !has(name)) return *usual;
  const std::string text = value(name).value_or("");
  const std::optional<int64_t> number = toInteger(text);
  if (!number || *number < least || *number > most)
    fail("{} takes a number from {} to {}, not '{}'", name, least, most, text);
  return *number;
}

}  // namespace hqlc::cli

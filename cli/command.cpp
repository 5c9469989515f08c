#include "cli/command.h"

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

}  // namespace hqlc::cli

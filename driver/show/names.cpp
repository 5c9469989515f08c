#include "driver/show/names.h"

#include <algorithm>

#include "common/strings.h"
#include "common/values/java_regex.h"
#include "functions/function.h"

namespace hqlc {

std::vector<std::string> namesMatching(std::vector<std::string> names, std::string_view pattern) {
  std::string expression;
  for (const char c : trim(pattern)) expression += c == '*' ? ".*" : std::string(1, c);
  JavaRegex regex(expression, {.ignoreCase = true});
  std::erase_if(names, [&](const std::string& name) { return !regex.matches(name); });
  std::sort(names.begin(), names.end());
  return names;
}

std::vector<std::string> allFunctionNames(const Catalog& catalog) {
  std::vector<std::string> names = functionNames();
  for (const UserFunction& function : catalog.functions()) {
    names.push_back(function.database.empty() ? function.name
                                              : function.database + "." + function.name);
  }
  return names;
}

}  // namespace hqlc

#pragma once

#include <string>
#include <string_view>

namespace hqlc {

/// In backticks, as Hive writes every name in a view's expanded text and in SHOW CREATE TABLE.
inline std::string backticked(std::string_view name) {
  std::string text = "`";
  for (const char c : name) text.append(c == '`' ? 2 : 1, c);
  return text + '`';
}

}  // namespace hqlc

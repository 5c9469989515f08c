#include "common/catalog/partition_name.h"

#include <charconv>

#include "common/strings.h"

namespace hqlc {
namespace {

bool needsEscape(unsigned char byte) {
  constexpr std::string_view kEscaped = "\"#%'*/:=?\\{[]^\x7f";
  return byte < ' ' || kEscaped.find(static_cast<char>(byte)) != std::string_view::npos;
}

}  // namespace

std::string escapePathName(std::string_view text) {
  if (text.empty()) return std::string(kDefaultPartitionName);
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string name;
  for (const unsigned char byte : text) {
    if (needsEscape(byte)) {
      name += {'%', kDigits[byte / 16], kDigits[byte % 16]};
    } else {
      name += static_cast<char>(byte);
    }
  }
  return name;
}

std::string unescapePathName(std::string_view name) {
  std::string text;
  for (size_t at = 0; at < name.size(); ++at) {
    uint8_t byte = 0;
    const char* digits = name.data() + at + 1;
    if (name[at] == '%' && at + 2 < name.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      text += static_cast<char>(byte);
      at += 2;
    } else {
      text += name[at];
    }
  }
  return text;
}

std::string partitionName(const std::vector<Column>& keys, const std::vector<std::string>& values) {
  std::string name;
  for (size_t index = 0; index < values.size(); ++index) {
    if (index > 0) name += '/';
    name += escapePathName(keys[index].name) + '=' + escapePathName(values[index]);
  }
  return name;
}

std::optional<std::vector<std::string>> parsePartitionName(const std::vector<Column>& keys,
                                                           std::string_view name) {
  std::vector<std::string> values;
  for (const std::string_view part : split(name, '/')) {
    const std::vector<std::string_view> sides = split(part, '=');
    if (values.size() == keys.size() || sides.size() != 2 || sides[1].empty() ||
        !equalsIgnoreCase(unescapePathName(sides[0]), keys[values.size()].name)) {
      return std::nullopt;
    }
    values.push_back(unescapePathName(sides[1]));
  }
  return values;
}

}  // namespace hqlc

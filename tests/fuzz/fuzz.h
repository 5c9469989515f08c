#pragma once

#include <fmt/base.h>

#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <utility>

namespace hqlc::fuzz {

inline std::string_view textOf(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// The first line, and all that follows it.
inline std::pair<std::string_view, std::string_view> cutFirstLine(std::string_view text) {
  const size_t end = text.find('\n');
  return {text.substr(0, end), end == std::string_view::npos ? "" : text.substr(end + 1)};
}

inline void require(bool holds, std::string_view what) {
  if (holds) return;
  fmt::print(stderr, "finding: {}\n", what);
  std::abort();
}

}  // namespace hqlc::fuzz

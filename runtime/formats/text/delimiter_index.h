#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "common/memory.h"

namespace hqlc {

/// Where the fields of a run of lines are. It may outlive neither the text nor its index.
struct IndexedLines {
  const char* text = nullptr;
  /// The offset just past each delimiter and line break, after a first entry of 0.
  const uint32_t* starts = nullptr;
  /// For each line, the entry of its first field, and the entry that follows its last.
  const uint32_t* first = nullptr;
  const uint32_t* last = nullptr;
  uint32_t count = 0;

  /// The text from the start of one entry to the delimiter before another.
  std::string_view between(uint32_t from, uint32_t to) const {
    return {text + starts[from], starts[to] - 1 - starts[from]};
  }
  std::string_view line(uint32_t row) const { return between(first[row], last[row]); }
};

/// Finds every delimiter and line break with the widest vectors that the processor has.
class DelimiterIndex {
 public:
  /// `text` is whole lines, followed by a Block's padding.
  IndexedLines build(std::string_view text, char delimiter, std::optional<char> escape);

 private:
  IndexedLines corrected(const IndexedLines& lines, std::optional<char> escape);

  Block starts_;
  Block first_;
  Block last_;
};

/// How many bytes of `text` are the delimiter, a line feed or a carriage return.
size_t countDelimiters(std::string_view text, char delimiter);

}  // namespace hqlc

#include <algorithm>

#include "frontend/script.h"

namespace hqlc {

SourceMap SourceMap::fixed(Span span) {
  SourceMap map(span);
  map.fixed_ = true;
  return map;
}

void SourceMap::replaced(uint32_t begin, uint32_t end, Span original) {
  replacements_.push_back({begin, end, original});
}

uint32_t SourceMap::locate(uint32_t offset, bool isEnd) const {
  const auto after = std::partition_point(
      replacements_.begin(), replacements_.end(),
      [&](const Replacement& r) { return isEnd ? r.begin < offset : r.begin <= offset; });
  if (after == replacements_.begin()) return origin_.begin + offset;
  const Replacement& last = *std::prev(after);
  if (offset < last.end) return isEnd ? last.original.end : last.original.begin;
  return last.original.end + (offset - last.end);
}

Span SourceMap::spanThroughReplacements(uint32_t begin, uint32_t end) const {
  const uint32_t last = locate(end, true);
  const uint32_t first = begin == end ? last : locate(begin, false);
  return outer_ ? outer_->span(first, last) : Span{origin_.file, first, last};
}

}  // namespace hqlc

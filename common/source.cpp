#include "common/source.h"

#include <algorithm>

namespace hqlc {

SourceFile::SourceFile(std::string path, std::string text)
    : path_(std::move(path)), text_(std::move(text)) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  lineStarts_.push_back(text_.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  // Old Macs end lines in a carriage return alone, and Hive reads those too.
  const char lineEnd = text_.find('\n') != std::string::npos ? '\n' : '\r';
  for (size_t at = text_.find(lineEnd); at != std::string::npos; at = text_.find(lineEnd, at + 1)) {
    lineStarts_.push_back(static_cast<uint32_t>(at + 1));
  }
}

SourceFile::Position SourceFile::position(uint32_t offset) const {
  offset = std::clamp(offset, lineStarts_.front(), static_cast<uint32_t>(text_.size()));
  const auto next = std::upper_bound(lineStarts_.begin(), lineStarts_.end(), offset);
  const auto characters = std::count_if(text_.begin() + next[-1], text_.begin() + offset,
                                        [](char byte) { return (byte & 0xC0) != 0x80; });
  return {static_cast<uint32_t>(next - lineStarts_.begin()), static_cast<uint32_t>(characters + 1)};
}

std::string_view SourceFile::line(uint32_t line) const {
  std::string_view rest = text().substr(lineStart(line));
  if (line < lineCount()) rest = rest.substr(0, lineStart(line + 1) - lineStart(line) - 1);
  if (rest.ends_with('\r')) rest.remove_suffix(1);
  return rest;
}

}  // namespace hqlc

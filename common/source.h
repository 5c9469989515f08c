#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hqlc {

/// A script as the user saved or typed it. It must outlive every span into it.
class SourceFile {
 public:
  /// Both count from 1; the column counts code points.
  struct Position {
    uint32_t line = 1;
    uint32_t column = 1;
  };

  SourceFile(std::string path, std::string text);

  const std::string& path() const { return path_; }
  std::string_view text() const { return text_; }
  Position position(uint32_t offset) const;
  uint32_t lineCount() const { return static_cast<uint32_t>(lineStarts_.size()); }
  uint32_t lineStart(uint32_t line) const { return lineStarts_[line - 1]; }
  /// The line's text without its line break.
  std::string_view line(uint32_t line) const;

 private:
  std::string path_;
  std::string text_;
  std::vector<uint32_t> lineStarts_;
};

/// Bytes of a source file, before variable substitution. Generated constructs have no file.
struct Span {
  const SourceFile* file = nullptr;
  uint32_t begin = 0;
  uint32_t end = 0;

  explicit operator bool() const { return file != nullptr; }
  bool operator==(const Span&) const = default;
  std::string_view text() const { return file ? file->text().substr(begin, end - begin) : ""; }
  Span to(const Span& last) const { return {file, begin, last.end}; }
  bool contains(const Span& other) const {
    return file == other.file && begin <= other.begin && other.end <= end;
  }
};

}  // namespace hqlc

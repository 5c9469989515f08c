#pragma once

#include <atomic>

#include "runtime/formats/text/line_chunks.h"

// Tells the user of the mistakes that Hive turns into NULLs without a word.
namespace hqlc {

/// Reports each kind of oddity once. Threads share it.
class TextWarnings {
 public:
  explicit TextWarnings(const FileLayout& layout);

  /// Warns if the first row of a file is the names of the columns.
  void checkFirstLine(const std::string& path, std::string_view line);
  /// `field` lies in the current chunk, and is no value of the column's type.
  void reportUnparsed(const LineChunks& chunks, uint32_t column, std::string_view field);

 private:
  const FileLayout& layout_;
  bool isEnabled_;
  std::atomic<bool> sawHeader_ = false;
  std::vector<std::atomic<bool>> sawUnparsed_;
};

/// Refuses a file that is plainly in another format, compression, encoding or delimiter.
void checkTextLoadable(const FileLayout& layout, const FileInfo& file);

}  // namespace hqlc

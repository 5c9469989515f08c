#pragma once

#include "runtime/formats/row_format.h"
#include "runtime/formats/text/byte_stream.h"

namespace hqlc {

/// How a table's text files divide into the lines that are its rows.
struct LineOptions {
  explicit LineOptions(const FileLayout& layout);

  /// Removes the first line of `text`, and gives it without its line break.
  std::string_view takeLine(std::string_view& text) const;
  /// The length of `text` up to the end of its last line break.
  size_t wholeLines(std::string_view text) const;

  /// `textinputformat.record.delimiter`. If empty, LF, CR and CRLF each end a line, as in Hadoop.
  std::string lineBreak;
  /// Empty for UTF-8.
  std::string encoding;
  uint64_t headerLines = 0;
  uint64_t footerLines = 0;
};

struct TextFile : RowFile {
  TextFile(const FileInfo& file, const LineOptions& options);

  Codec codec;
};

/// Gives the lines of a split as UTF-8, a cacheful at a time, without the file's byte order mark,
/// header and footer. A split has the lines that start within it.
class LineChunks {
 public:
  explicit LineChunks(const LineOptions& options) : options_(options) {}

  void start(const TextFile& file, size_t split);
  /// Whole lines, the last with its line break too, followed by a Block's padding. Empty at the
  /// end.
  std::string_view next();

  const std::string& path() const { return input_.path(); }
  /// Whether the current chunk starts with the file's first line.
  bool startsFile() const { return startsFile_; }
  /// For a place in the current chunk.
  uint64_t offsetOf(const char* place) const {
    return begin_ + consumed_ + (place - buffer_.data());
  }
  /// Counts from 1. It reads the file again up to there, so it is only for messages.
  uint64_t lineNumberOf(const char* place) const;

 private:
  uint64_t lineStartFrom(uint64_t offset, uint64_t limit) const;
  std::unique_ptr<ByteStream> openStream(uint64_t begin, uint64_t end) const;
  uint64_t countLines(ByteStream& stream, uint64_t bytes) const;
  void readMore();
  std::string_view nextWithHeader();

  const LineOptions& options_;
  const TextFile* file_ = nullptr;
  InputFile input_;
  std::unique_ptr<ByteStream> stream_;
  uint64_t begin_ = 0;
  uint64_t end_ = 0;
  Block buffer_;
  /// The stream's bytes before the buffer, those in it, and those of them that were handed out.
  uint64_t consumed_ = 0;
  size_t filled_ = 0;
  size_t given_ = 0;
  uint64_t headerLeft_ = 0;
  bool atEnd_ = false;
  bool startsFile_ = false;
};

}  // namespace hqlc

#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "runtime/formats/file_format.h"

namespace hqlc {

/// The table's `serialization.encoding`; empty for UTF-8.
std::string_view encodingOf(const Properties& properties);
/// False for encodings such as UTF-16, where a line feed's byte may be part of another character.
bool keepsAsciiLineBreaks(std::string_view encoding);

/// Converts between UTF-8 and another encoding. Like Java, it puts U+FFFD or '?' in place of what
/// does not convert.
class Transcoder {
 public:
  enum Direction : uint8_t {
    ToUtf8,
    FromUtf8,
    /// Fails on a character that the encoding lacks.
    FromUtf8Exactly,
  };

  Transcoder(std::string_view encoding, Direction direction);
  Transcoder(const Transcoder&) = delete;
  ~Transcoder();

  /// Gives the number of bytes used: all, unless more will follow and `text` ends inside a
  /// character.
  size_t append(std::string& out, std::string_view text, bool isLast = true);
  /// Valid until the next call.
  std::string_view converted(std::string_view text);

 private:
  /// Stands in for the character that `text` starts with, and gives its length.
  size_t replace(std::string& out, std::string_view text);

  std::string encoding_;
  Direction direction_;
  void* converter_;
  std::string converted_;
};

/// Null for a table in UTF-8.
std::unique_ptr<Transcoder> transcoderOf(const FileLayout& layout, bool toWrite);

}  // namespace hqlc

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hqlc {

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
  /// Forgets earlier text, so that the next begins afresh, with a byte order mark if there is one.
  Transcoder& reset();
  /// Whether anything has failed to convert since then.
  bool hasReplaced() const { return hasReplaced_; }
  /// Valid until the next call.
  std::string_view converted(std::string_view text);

 private:
  /// Stands in for the character that `text` starts with, and gives its length.
  size_t replace(std::string& out, std::string_view text);

  std::string encoding_;
  Direction direction_;
  void* converter_;
  std::string converted_;
  bool hasReplaced_ = false;
};

}  // namespace hqlc

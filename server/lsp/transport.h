#pragma once

#include <optional>
#include <string>

namespace hqlc::lsp {

/// Cuts a stream into the protocol's messages: a Content-Length header, an empty line, a body.
class MessageReader {
 public:
  explicit MessageReader(int descriptor) : descriptor_(descriptor) {}

  /// The next body, or nothing at the end of the stream. Throws Error for a header that gives no
  /// usable length; the next call then starts at the next Content-Length.
  std::optional<std::string> next();
  /// Whether some of another message has arrived.
  bool hasMore() const;

 private:
  /// False at the end of the stream.
  bool fill();
  bool skipToHeader();

  int descriptor_;
  std::string buffer_;
  bool isLost_ = false;
};

std::string withHeader(std::string_view body);

}  // namespace hqlc::lsp

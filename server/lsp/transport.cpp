#include "server/lsp/transport.h"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "common/diagnostic.h"
#include "common/strings.h"

namespace hqlc::lsp {
namespace {

constexpr std::string_view kLengthField = "Content-Length:";
constexpr std::string_view kHeaderEnd = "\r\n\r\n";
constexpr size_t kMaxHeader = 4096;
constexpr int64_t kMaxBody = int64_t{256} << 20;

/// Negative if it has none.
int64_t lengthIn(std::string_view header) {
  for (const std::string_view line : split(header, '\n')) {
    if (equalsIgnoreCase(line.substr(0, kLengthField.size()), kLengthField))
      return toInteger(trim(line.substr(kLengthField.size()))).value_or(-1);
  }
  return -1;
}

}  // namespace

bool MessageReader::fill() {
  char block[1 << 16];
  ssize_t count = 0;
  do count = read(descriptor_, block, sizeof block);
  while (count < 0 && errno == EINTR);
  if (count > 0) buffer_.append(block, static_cast<size_t>(count));
  return count > 0;
}

bool MessageReader::skipToHeader() {
  while (buffer_.find(kLengthField) == std::string::npos) {
    buffer_.erase(0, buffer_.size() - std::min(buffer_.size(), kLengthField.size()));
    if (!fill()) return false;
  }
  buffer_.erase(0, buffer_.find(kLengthField));
  return true;
}

std::optional<std::string> MessageReader::next() {
  if (std::exchange(isLost_, false) && !skipToHeader()) return std::nullopt;
  while (buffer_.find(kHeaderEnd) == std::string::npos && buffer_.size() <= kMaxHeader) {
    if (!fill()) return std::nullopt;
  }
  const size_t end = buffer_.find(kHeaderEnd);
  const int64_t length =
      end <= kMaxHeader ? lengthIn(std::string_view(buffer_).substr(0, end)) : -1;
  if (length < 0 || length > kMaxBody) {
    buffer_.erase(0, 1);
    isLost_ = true;
    fail("a message must start with a Content-Length of at most {} bytes", kMaxBody);
  }
  const size_t begin = end + kHeaderEnd.size();
  const auto size = static_cast<size_t>(length);
  while (buffer_.size() < begin + size) {
    if (!fill()) return std::nullopt;
  }
  std::string body = buffer_.substr(begin, size);
  buffer_.erase(0, begin + size);
  return body;
}

bool MessageReader::hasMore() const {
  pollfd wanted{descriptor_, POLLIN, 0};
  return !buffer_.empty() || (poll(&wanted, 1, 0) > 0 && (wanted.revents & POLLIN) != 0);
}

std::string withHeader(std::string_view body) {
  return fmt::format("{} {}{}{}", kLengthField, body.size(), kHeaderEnd, body);
}

}  // namespace hqlc::lsp

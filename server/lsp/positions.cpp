#include "server/lsp/positions.h"

#include <fmt/format.h>

#include <charconv>

#include "common/values/utf8.h"
#include "frontend/lexer/scan.h"

namespace hqlc::lsp {
namespace {

constexpr std::string_view kFileScheme = "file://";

/// Moves past a character and gives its length in UTF-16.
size_t readUnits(std::string_view text, size_t& at) {
  return readCharacter(text, at) > 0xFFFF ? 2 : 1;
}

/// Editors do not count a byte order mark.
size_t startOf(const SourceFile& file, uint32_t line) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return line == 1 && file.text().starts_with(kMark) ? kMark.size() : file.lineStart(line);
}

}  // namespace

Position positionOf(const SourceFile& file, uint32_t offset) {
  const uint32_t line = file.position(offset).line;
  Position position{line - 1};
  for (size_t at = startOf(file, line); at < offset;)
    position.character += readUnits(file.text(), at);
  return position;
}

uint32_t offsetOf(const SourceFile& file, Position position) {
  const std::string_view text = file.text();
  if (position.line >= file.lineCount()) return static_cast<uint32_t>(text.size());
  size_t at = startOf(file, static_cast<uint32_t>(position.line + 1));
  for (size_t units = 0; units < position.character && at < text.size();) {
    if (text[at] == '\n' || text.substr(at, 2) == "\r\n") break;
    units += readUnits(text, at);
  }
  return static_cast<uint32_t>(at);
}

std::string pathOf(std::string_view uri) {
  if (!uri.starts_with(kFileScheme)) return std::string(uri);
  std::string path;
  for (size_t at = kFileScheme.size(); at < uri.size(); ++at) {
    auto byte = static_cast<unsigned char>(uri[at]);
    if (byte == '%' && at + 2 < uri.size()) {
      const char* digits = uri.data() + at + 1;
      at += static_cast<size_t>(std::from_chars(digits, digits + 2, byte, 16).ptr - digits);
    }
    path += static_cast<char>(byte);
  }
  return path;
}

std::string uriOf(std::string_view absolutePath) {
  std::string uri(kFileScheme);
  for (const char c : absolutePath) {
    if (syntax::isWordCharacter(c) || c == '/' || c == '.' || c == '-' || c == '~') {
      uri += c;
    } else {
      uri += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return uri;
}

}  // namespace hqlc::lsp

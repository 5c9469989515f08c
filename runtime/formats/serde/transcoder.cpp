#include "runtime/formats/serde/transcoder.h"

#include "common/strings.h"
#include "runtime/formats/row_format.h"

namespace hqlc {
std::string_view encodingOf(const Properties& properties) {
  const std::string_view name = lookup(properties, "serialization.encoding").value_or("");
  return equalsIgnoreCase(name, "UTF-8") || equalsIgnoreCase(name, "UTF8") ? "" : name;
}

bool keepsAsciiLineBreaks(std::string_view encoding) {
  if (encoding.empty()) return true;
  std::string encoded;
  Transcoder(encoding, Transcoder::FromUtf8).append(encoded, "\r\n");
  return encoded == "\r\n";
}

std::unique_ptr<Transcoder> transcoderOf(const FileLayout& layout, bool toWrite) {
  const std::string_view encoding = encodingOf(layout.properties);
  if (encoding.empty()) return nullptr;
  const auto from = isStrictText(layout) ? Transcoder::FromUtf8Exactly : Transcoder::FromUtf8;
  return std::make_unique<Transcoder>(encoding, toWrite ? from : Transcoder::ToUtf8);
}

}  // namespace hqlc

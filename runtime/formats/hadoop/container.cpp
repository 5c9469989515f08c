#include "runtime/formats/hadoop/container.h"

#include "runtime/formats/hadoop/writable.h"

namespace hqlc {

std::string_view takeSized(SyncedInput& input) { return input.take(input.takeNumber(readVLong)); }

uint32_t takeInt(SyncedInput& input) { return loadBig<uint32_t>(input.take(4).data()); }

Properties takeHeaderEnd(SyncedInput& input, bool isCompressed, SyncedFile& file) {
  if (isCompressed) file.codec = codecOfClass(takeSized(input)).codec;
  Properties metadata;
  for (uint32_t count = takeInt(input); count > 0; --count) {
    std::string key(takeSized(input));
    metadata.emplace(std::move(key), takeSized(input));
  }
  input.endHeader(file);
  return metadata;
}

void appendHeaderEnd(std::string& out, const HadoopCodec& codec, const Properties& metadata,
                     std::string_view marker) {
  if (codec.codec != Codec::None) appendSized(out, codec.className);
  appendBig<uint32_t>(out, metadata.size());
  for (const auto& [key, value] : metadata) {
    appendSized(out, key);
    appendSized(out, value);
  }
  out += marker;
}

std::optional<uint32_t> takeRecordLength(SyncedInput& input) {
  while (!input.atEnd()) {
    const uint32_t length = takeInt(input);
    if (length != kMarkerEscape) return length;
    input.passMarker();
  }
  return std::nullopt;
}

void appendMarker(std::string& out, std::string_view marker) {
  appendBig(out, kMarkerEscape);
  out += marker;
}

}  // namespace hqlc

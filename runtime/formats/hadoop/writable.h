#pragma once

#include "runtime/formats/bytes.h"

// The variable-length integers of Hadoop's Writables: one byte from -112 to 127, or else a byte
// that gives the sign and the length, and then the magnitude, highest byte first.
namespace hqlc {

inline int64_t readVLong(ByteReader& reader) {
  const auto first = reader.little<int8_t>();
  if (first >= -112) return first;
  const bool negative = first < -120;
  uint64_t value = 0;
  for (const char byte : reader.bytes((negative ? -120 : -112) - first)) {
    value = value << 8 | static_cast<uint8_t>(byte);
  }
  return static_cast<int64_t>(negative ? ~value : value);
}

inline void appendVLong(std::string& out, int64_t value) {
  if (value >= -112 && value <= 127) return out.push_back(static_cast<char>(value));
  const uint64_t magnitude = value < 0 ? ~value : value;
  int size = (std::bit_width(magnitude) + 7) / 8;
  out.push_back(static_cast<char>((value < 0 ? -120 : -112) - size));
  while (size-- > 0) out.push_back(static_cast<char>(magnitude >> 8 * size));
}

inline std::string_view readSized(ByteReader& reader) { return reader.bytes(readVLong(reader)); }

inline void appendSized(std::string& out, std::string_view bytes) {
  appendVLong(out, static_cast<int64_t>(bytes.size()));
  out += bytes;
}

}  // namespace hqlc

#include "runtime/formats/bytes.h"

#include "common/diagnostic.h"

namespace hqlc {

void failDamaged(std::string_view what) { fail("the data is damaged or cut short ({})", what); }

uint64_t ByteReader::longVarint(uint8_t first) {
  uint64_t value = first & 0x7F;
  for (int shift = 7; shift < 64; shift += 7) {
    const uint64_t part = byte();
    value |= (part & 0x7F) << shift;
    if (part < 0x80) return value;
  }
  failDamaged("an integer is too long");
}

__int128 loadBigInteger(std::string_view bytes) {
  __int128 value = !bytes.empty() && static_cast<int8_t>(bytes[0]) < 0 ? -1 : 0;
  for (const char byte : bytes) {
    if (value >> 119 != value >> 127) failDamaged("a decimal has more than 38 digits");
    value = value << 8 | static_cast<uint8_t>(byte);
  }
  return value;
}

void appendBigInteger(std::string& out, __int128 value, size_t size) {
  if (size == 0) {
    size = 1;
    while (value >> (8 * size - 1) != value >> 127) ++size;
  }
  while (size-- > 0) out.push_back(static_cast<char>(value >> (8 * size)));
}

}  // namespace hqlc

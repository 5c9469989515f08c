#include "runtime/formats/orc/module/module.h"

#include <orc/Exceptions.hh>

namespace orc {
// The library exports this, but installs no header for it.
uint64_t lzoDecompress(const char* input, const char* inputEnd, char* out, char* outEnd);
}  // namespace orc

int64_t hqlcDecompressLzo(const char* input, size_t size, char* out, size_t capacity) {
  try {
    return static_cast<int64_t>(orc::lzoDecompress(input, input + size, out, out + capacity));
  } catch (const orc::ParseError&) {
    return -1;
  }
}

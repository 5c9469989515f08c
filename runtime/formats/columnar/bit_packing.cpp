#include "runtime/formats/columnar/bit_packing.h"

#include <array>
#include <utility>

namespace hqlc {
namespace {

// With the width a constant, each value is one load, one shift and one mask.

template <uint32_t Width>
void unpackBigAt(const char* __restrict packed, uint32_t count, uint64_t* __restrict out) {
  for (const uint64_t* end = out + count; out < end; out += 8, packed += Width) {
#pragma unroll
    for (uint32_t bit = 0; bit < 8 * Width; bit += Width) {
      const uint64_t word = __builtin_bswap64(loadLittle<uint64_t>(packed + bit / 8));
      out[bit / Width] = word << (bit % 8) >> (64 - Width);
    }
  }
}

constexpr auto kBigUnpackers = []<uint32_t... Index>(std::integer_sequence<uint32_t, Index...>) {
  return std::array{unpackBigAt<Index + 1>..., unpackBigAt<40>, unpackBigAt<48>, unpackBigAt<56>,
                    unpackBigAt<64>};
}(std::make_integer_sequence<uint32_t, 32>());

}  // namespace

void unpackBig(const char* packed, uint32_t width, uint32_t count, uint64_t* out) {
  kBigUnpackers[width <= 32 ? width - 1 : 27 + width / 8](packed, count, out);
}

void packLittle(const uint32_t* values, uint32_t count, uint32_t width, std::string& out) {
  const size_t start = out.size();
  const size_t size = size_t{(count + 7) / 8} * width;
  out.resize(start + size + sizeof(uint64_t));
  char* next = out.data() + start;
  uint64_t pending = 0;
  uint32_t bits = 0;
  for (uint32_t i = 0; i < count; ++i) {
    pending |= uint64_t{values[i]} << bits;
    bits += width;
    std::memcpy(next, &pending, sizeof pending);
    next += bits / 8;
    pending >>= bits & ~7U;
    bits %= 8;
  }
  out.resize(start + size);
}

}  // namespace hqlc

#pragma once

#include <cstdint>
#include <string>

#include "runtime/formats/bytes.h"

// Integers packed at a fixed number of bits. Unpacking works on groups of eight, so it may write
// seven values too many and read past the packed bytes, by no more than a Block's padding.
namespace hqlc {

constexpr uint64_t packedBytes(uint64_t count, uint32_t width) { return (count * width + 7) / 8; }

/// Parquet's order, lowest bit first. The width is at most 32.
void unpackLittle(const char* packed, uint32_t width, uint32_t count, uint32_t* out);
/// ORC's order, highest bit first. The width is from 1 to 32, or a whole number of bytes.
void unpackBig(const char* packed, uint32_t width, uint32_t count, uint64_t* out);
/// The reverse of `unpackLittle`; pads the last group with zeros.
void packLittle(const uint32_t* values, uint32_t count, uint32_t width, std::string& out);

/// One value of what `unpackLittle` reads.
inline uint32_t packedValue(const char* packed, uint32_t width, uint64_t index) {
  const uint64_t bit = index * width;
  return (loadLittle<uint64_t>(packed + bit / 8) >> (bit % 8)) & ((uint64_t{1} << width) - 1);
}

}  // namespace hqlc

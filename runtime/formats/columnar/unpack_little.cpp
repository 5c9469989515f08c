#include <array>

#include "runtime/formats/columnar/bit_packing.h"
#include "runtime/formats/simd_targets.h"

// Highway compiles the first part of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/formats/columnar/unpack_little.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hqlc::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// A value of up to this many bits lies within four bytes, wherever it starts.
constexpr uint32_t kWidestInLane = 25;

/// For eight values: each half is loaded from the byte where its first value starts, and these say
/// which bytes of that load go to each lane, and how far they are then shifted.
struct Recipe {
  std::array<uint8_t, 32> bytes;
  std::array<uint32_t, 8> shifts;
};

[[maybe_unused]] constexpr auto kRecipes = [] {
  std::array<Recipe, kWidestInLane + 1> recipes{};
  for (uint32_t width = 0; width <= kWidestInLane; ++width) {
    for (uint32_t lane = 0; lane < 8; ++lane) {
      const uint32_t bit = lane * width - (lane < 4 ? 0 : width / 2 * 8);
      recipes[width].shifts[lane] = bit % 8;
      for (uint32_t byte = 0; byte < 4; ++byte)
        recipes[width].bytes[4 * lane + byte] = bit / 8 + byte;
    }
  }
  return recipes;
}();

void unpackGroups(const char* packed, uint32_t width, uint32_t count, uint32_t* out) {
  const uint32_t* end = out + count;
#if HWY_MAX_BYTES >= 32
  if (width <= kWidestInLane) {
    const hn::FixedTag<uint32_t, 8> words;
    const hn::FixedTag<uint8_t, 32> bytes;
    const hn::FixedTag<uint8_t, 16> half;
    const auto order = hn::LoadU(bytes, kRecipes[width].bytes.data());
    const auto shifts = hn::LoadU(words, kRecipes[width].shifts.data());
    const auto mask = hn::Set(words, (1U << width) - 1);
    for (const auto* in = reinterpret_cast<const uint8_t*>(packed); out < end;
         out += 8, in += width) {
      const auto loaded = hn::Combine(bytes, hn::LoadU(half, in + width / 2), hn::LoadU(half, in));
      const auto lanes = hn::BitCast(words, hn::TableLookupBytes(loaded, order));
      hn::StoreU(hn::And(hn::Shr(lanes, shifts), mask), words, out);
    }
    return;
  }
#endif
  for (; out < end; out += 8, packed += width) {
    HWY_UNROLL(8)
    for (uint32_t index = 0; index < 8; ++index) out[index] = packedValue(packed, width, index);
  }
}

}  // namespace hqlc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hqlc {

HWY_EXPORT(unpackGroups);

void unpackLittle(const char* packed, uint32_t width, uint32_t count, uint32_t* out) {
  HWY_DYNAMIC_DISPATCH(unpackGroups)(packed, width, count, out);
}

}  // namespace hqlc
#endif

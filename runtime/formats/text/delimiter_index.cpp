#include "runtime/formats/text/delimiter_index.h"

#include <algorithm>
#include <bit>

#include "runtime/formats/simd_targets.h"

// Highway compiles the first part of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/formats/text/delimiter_index.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hqlc::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each of 64 bytes.
struct Masks {
  uint64_t delimiters = 0;
  uint64_t feeds = 0;
  uint64_t returns = 0;
};

HWY_INLINE Masks classify(const char* block, uint8_t delimiter) {
  const hn::CappedTag<uint8_t, 64> tag;
  Masks masks;
  HWY_UNROLL(4)
  for (size_t at = 0; at < 64; at += hn::Lanes(tag)) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const uint8_t*>(block) + at);
    masks.delimiters |= hn::BitsFromMask(tag, hn::Eq(bytes, hn::Set(tag, delimiter))) << at;
    masks.feeds |= hn::BitsFromMask(tag, hn::Eq(bytes, hn::Set(tag, '\n'))) << at;
    masks.returns |= hn::BitsFromMask(tag, hn::Eq(bytes, hn::Set(tag, '\r'))) << at;
  }
  return masks;
}

/// Writes `base` plus the position of each set bit. It writes in groups, whatever the count, so
/// that its branches are predictable; up to 16 entries after the real ones are garbage.
HWY_INLINE void storePositions(uint64_t bits, uint32_t base, uint32_t* out) {
  const uint32_t* end = out + std::popcount(bits);
#if HWY_TARGET <= HWY_AVX3_DL
  const hn::Full512<uint8_t> bytes;
  const hn::Full512<uint32_t> words;
  const hn::Full128<uint8_t> quarter;
  auto positions = hn::CompressBits(hn::Iota(bytes, 0), reinterpret_cast<const uint8_t*>(&bits));
  while (true) {
    const auto wide = hn::PromoteTo(words, hn::ResizeBitCast(quarter, positions));
    hn::StoreU(hn::Add(wide, hn::Set(words, base)), words, out);
    if ((out += 16) >= end) break;
    positions = hn::SlideDownBlocks<1>(bytes, positions);
  }
#else
  do {
    HWY_UNROLL(12)
    for (int i = 0; i < 12; ++i, bits &= bits - 1) out[i] = base + std::countr_zero(bits);
  } while ((out += 12) < end);
#endif
}

/// Adds the entries for text[at, end), taking CR and LF each as a line break. Says if it met a CR.
bool indexSlice(const char* text, uint32_t at, uint32_t end, uint8_t delimiter, uint32_t* starts,
                uint32_t* startCount, uint32_t* first, uint32_t* lineCount) {
  uint32_t entries = *startCount;
  uint32_t* nextLine = first + *lineCount + 1;
  uint64_t returns = 0;
  for (; at < end; at += 64) {
    const Masks masks = classify(text + at, delimiter);
    const uint64_t inside = end - at >= 64 ? ~uint64_t{0} : (uint64_t{1} << (end - at)) - 1;
    uint64_t breaks = (masks.feeds | masks.returns) & inside;
    const uint64_t all = (masks.delimiters & inside) | breaks;
    returns |= masks.returns & inside;
    storePositions(all, at + 1, starts + entries);
    do {
      *nextLine = entries + std::popcount(all & (breaks - 1) & ~breaks);
      nextLine += breaks != 0;
      breaks &= breaks - 1;
    } while (breaks != 0);
    entries += std::popcount(all);
  }
  *startCount = entries;
  *lineCount = nextLine - first - 1;
  return returns != 0;
}

size_t countInBlocks(const char* text, size_t blocks, uint8_t delimiter) {
  size_t count = 0;
  for (size_t block = 0; block < blocks; ++block) {
    const Masks masks = classify(text + 64 * block, delimiter);
    count += std::popcount(masks.delimiters | masks.feeds | masks.returns);
  }
  return count;
}

}  // namespace hqlc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hqlc {

HWY_EXPORT(indexSlice);
HWY_EXPORT(countInBlocks);

namespace {

bool isEscaped(const char* fieldStart, const char* delimiter, char escape) {
  const char* run = delimiter;
  while (run > fieldStart && run[-1] == escape) --run;
  return (delimiter - run) % 2 == 1;
}

}  // namespace

IndexedLines DelimiterIndex::build(std::string_view text, char delimiter,
                                   std::optional<char> escape) {
  // Slices keep the room for the worst case, an entry for every byte, small.
  constexpr size_t kSliceBytes = 8 << 10;
  uint32_t entries = 1;
  uint32_t lines = 0;
  bool hasReturns = false;
  for (size_t at = 0; at < text.size(); at += kSliceBytes) {
    const size_t size = std::min(kSliceBytes, text.size() - at);
    starts_.reserve(4 * (entries + size + 16), at == 0 ? 0 : 4 * size_t{entries});
    first_.reserve(4 * (lines + size + 2), at == 0 ? 0 : 4 * (size_t{lines} + 1));
    hasReturns |= HWY_DYNAMIC_DISPATCH(indexSlice)(text.data(), at, at + size, delimiter,
                                                   starts_.as<uint32_t>(), &entries,
                                                   first_.as<uint32_t>(), &lines);
  }
  auto* first = first_.as<uint32_t>();
  first[0] = starts_.as<uint32_t>()[0] = 0;
  const IndexedLines found{text.data(), starts_.as<uint32_t>(), first, first + 1, lines};
  if (escape && text.find(*escape) == std::string_view::npos) escape.reset();
  return hasReturns || escape ? corrected(found, escape) : found;
}

/// Drops escaped delimiters, and the empty line that was found inside each CRLF.
IndexedLines DelimiterIndex::corrected(const IndexedLines& lines, std::optional<char> escape) {
  last_.reserve(4 * size_t{lines.count});
  auto* starts = starts_.as<uint32_t>();
  auto* first = first_.as<uint32_t>();
  auto* last = last_.as<uint32_t>();
  uint32_t count = 0;
  uint32_t kept = 0;
  for (uint32_t line = 0, from = 0; line < lines.count; ++line) {
    const uint32_t to = lines.last[line];
    const uint32_t begin = kept;
    const char* text = lines.text + starts[begin];
    for (uint32_t entry = from + 1; escape && entry < to; ++entry) {
      if (!isEscaped(lines.text + starts[kept], lines.text + starts[entry] - 1, *escape)) {
        starts[++kept] = starts[entry];
      }
    }
    kept = escape ? kept + 1 : to;
    starts[kept] = starts[to];
    from = to;
    if (line > 0 && text[-1] == '\r' && text[0] == '\n') continue;
    first[count] = begin;
    last[count++] = kept;
  }
  return {lines.text, starts, first, last, count};
}

size_t countDelimiters(std::string_view text, char delimiter) {
  const size_t blocks = text.size() / 64;
  return HWY_DYNAMIC_DISPATCH(countInBlocks)(text.data(), blocks, delimiter) +
         std::count_if(text.begin() + 64 * blocks, text.end(),
                       [&](char c) { return c == delimiter || c == '\n' || c == '\r'; });
}

}  // namespace hqlc
#endif

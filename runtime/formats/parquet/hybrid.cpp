#include "runtime/formats/parquet/hybrid.h"

#include "runtime/formats/columnar/bit_packing.h"

namespace hqlc::parquet {

HybridDecoder::HybridDecoder(std::string_view bytes, uint32_t width) : in_(bytes), width_(width) {
  if (width > 32) failDamaged("packed values are too wide");
}

HybridDecoder HybridDecoder::zeros() {
  HybridDecoder decoder;
  decoder.runEnd_ = UINT64_MAX;
  return decoder;
}

[[gnu::always_inline]] inline void HybridDecoder::nextRun() {
  const uint64_t header = in_.varint();
  uint64_t count = static_cast<uint32_t>(header) / 2;
  if (header % 2 == 0) {
    const std::string_view bytes = in_.bytes(packedBytes(1, width_));
    repeated_ = loadLittle<uint32_t>(bytes.data()) & ((uint64_t{1} << (8 * bytes.size())) - 1);
    packed_ = nullptr;
  } else {
    // Some writers leave out the padding of the last run.
    const uint64_t size = std::min<uint64_t>(count * width_, in_.remaining());
    count = size == count * width_ ? count * 8 : size * 8 / width_;
    packed_ = in_.bytes(size).data();
  }
  runStart_ = runEnd_;
  runEnd_ += count;
}

[[gnu::always_inline]] inline void HybridDecoder::advanceTo(uint64_t index) {
  while (index >= runEnd_) nextRun();
}

bool HybridDecoder::repeats(uint32_t value, uint64_t first, uint64_t end) {
  advanceTo(first);
  return packed_ == nullptr && repeated_ == value && end <= runEnd_;
}

void HybridDecoder::read(uint64_t first, uint32_t count, uint32_t* __restrict out) {
  while (count > 0) {
    advanceTo(first);
    uint32_t step = std::min<uint64_t>(count, runEnd_ - first);
    const uint64_t at = first - runStart_;
    if (packed_ == nullptr) {
      // Most runs are short, and a loop over their exact length would be guessed wrong.
      for (uint32_t done = 0; done < step; done += kOverrun)
        std::fill_n(out + done, kOverrun, repeated_);
    } else if (at % 8 == 0) {
      unpackLittle(packed_ + at / 8 * width_, width_, step, out);
    } else {
      step = std::min<uint32_t>(step, 8 - at % 8);
      for (uint32_t i = 0; i < step; ++i) out[i] = packedValue(packed_, width_, at + i);
    }
    first += step;
    out += step;
    count -= step;
  }
}

void HybridDecoder::pick(const Picks& picks, uint32_t* __restrict out) {
  for (uint32_t k = 0; k < picks.count; ++k) {
    const uint64_t index = picks.shift + picks.values[k];
    advanceTo(index);
    out[picks.cells[k]] =
        packed_ == nullptr ? repeated_ : packedValue(packed_, width_, index - runStart_);
  }
}

uint64_t HybridDecoder::bitsAt(uint32_t value, uint64_t first, uint64_t count) const {
  const uint64_t at = first - runStart_;
  const uint64_t bits = loadLittle<uint64_t>(packed_ + at / 8) >> at % 8;
  return (value == 1 ? bits : ~bits) & ((uint64_t{1} << count) - 1);
}

void HybridDecoder::markOthers(uint32_t value, uint64_t first, uint32_t count,
                               uint8_t* __restrict marks) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  for (const uint64_t end = first + count; first < end;) {
    advanceTo(first);
    uint64_t step = std::min(end, runEnd_) - first;
    if (packed_ == nullptr) {
      for (uint64_t at = 0; at < step; at += 32) std::memset(marks + at, repeated_ != value, 32);
    } else if (width_ == 1) {
      step = std::min<uint64_t>(step, 32);
      const uint64_t others = ~bitsAt(value, first, step);
      for (int byte = 0; byte < 4; ++byte) {
        // Copies the byte eight times, keeps one bit of each copy, and carries that to bit 7.
        const uint64_t kept = (others >> 8 * byte & 255) * kOnes & 0x8040201008040201;
        const uint64_t spread = (kept + 0x7F * kOnes) >> 7 & kOnes;
        std::memcpy(marks + 8 * byte, &spread, 8);
      }
    } else {
      for (uint64_t i = 0; i < step; ++i)
        marks[i] = packedValue(packed_, width_, first - runStart_ + i) != value;
    }
    first += step;
    marks += step;
  }
}

uint64_t HybridDecoder::count(uint32_t value, uint64_t first, uint64_t end) {
  constexpr uint32_t kAtOnce = 512;
  uint64_t found = 0;
  while (first < end) {
    advanceTo(first);
    uint64_t step = std::min(end, runEnd_) - first;
    if (packed_ == nullptr) {
      found += repeated_ == value ? step : 0;
    } else if (width_ == 1) {
      step = std::min<uint64_t>(step, 56);
      found += std::popcount(bitsAt(value, first, step));
    } else {
      uint32_t values[kAtOnce + kOverrun];
      step = std::min<uint64_t>(step, kAtOnce);
      read(first, step, values);
      found += std::count(values, values + step, value);
    }
    first += step;
  }
  return found;
}

void appendRepeatedRun(uint32_t value, uint64_t count, uint32_t width, std::string& out) {
  appendVarint(out, count * 2);
  out.append(reinterpret_cast<const char*>(&value), packedBytes(1, width));
}

void appendHybrid(const uint32_t* values, uint32_t count, uint32_t width, std::string& out) {
  // Shorter runs would save little, and slow every reader.
  constexpr uint32_t kShortestRun = 32;
  uint32_t written = 0;
  const auto packUpTo = [&](uint32_t end) {
    if (end == written) return;
    appendVarint(out, (end - written + 7) / 8 * 2 + 1);
    packLittle(values + written, end - written, width, out);
  };
  // Packed runs are whole groups of eight, so a repeated run can start only between groups.
  for (uint32_t at = 0; at + kShortestRun <= count;) {
    uint32_t end = at + 1;
    if (values[at] == values[at + kShortestRun - 1] && values[at] == values[at + 8])
      while (end < count && values[end] == values[at]) ++end;
    if (end - at < kShortestRun) {
      at += 8;
      continue;
    }
    packUpTo(at);
    appendRepeatedRun(values[at], end - at, width, out);
    written = at = end;
  }
  packUpTo(count);
}

}  // namespace hqlc::parquet

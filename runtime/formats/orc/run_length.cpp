#include "runtime/formats/orc/run_length.h"

#include "runtime/formats/columnar/bit_packing.h"

namespace hqlc::orc {
namespace {

constexpr uint32_t kShortestRepeat = 3;
constexpr size_t kBytesAtOnce = 256;
/// The bit widths that version 2 can name, by their five-bit codes.
constexpr uint8_t kWidths[32] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
                                 17, 18, 19, 20, 21, 22, 23, 24, 26, 28, 30, 32, 40, 48, 56, 64};

uint64_t readBigEndian(ByteReader& in, size_t size) {
  return __builtin_bswap64(loadLittle<uint64_t>(in.bytes(size).data())) >> (64 - 8 * size);
}

void unpack(ByteReader& in, uint32_t width, uint32_t count, uint64_t* out) {
  unpackBig(in.bytes(packedBytes(count, width)).data(), width, count, out);
}

uint64_t unzigzag(uint64_t value) { return value >> 1 ^ -(value & 1); }

/// Values are offsets from a base, and the few that are too wide have their high bits in patches.
void readPatchedBase(ByteReader& in, uint32_t width, uint32_t count, uint64_t* out) {
  const uint8_t third = in.byte();
  const uint8_t fourth = in.byte();
  const uint32_t baseBytes = (third >> 5) + 1;
  const uint32_t patchWidth = kWidths[third & 31];
  const uint32_t entryWidth = patchWidth + (fourth >> 5) + 1;
  const uint32_t patchCount = fourth & 31;
  if (entryWidth > 64 || width == 64) failDamaged("a patched run is too wide");

  uint64_t base = readBigEndian(in, baseBytes);
  const uint64_t signBit = uint64_t{1} << (8 * baseBytes - 1);
  if ((base & signBit) != 0) base = -(base & ~signBit);
  unpack(in, width, count, out);

  uint64_t patches[32];
  unpack(in, *std::lower_bound(kWidths, std::end(kWidths), entryWidth), patchCount, patches);
  uint64_t at = 0;
  for (uint32_t i = 0; i < patchCount; ++i) {
    at += patches[i] >> patchWidth;
    if (at >= count) failDamaged("a patch lies outside its run");
    out[at] |= (patches[i] & ((uint64_t{1} << patchWidth) - 1)) << width;
  }
  for (uint32_t i = 0; i < count; ++i) out[i] += base;
}

/// One byte for each bit, highest bit first.
uint64_t spreadBits(uint8_t bits) {
  return (bits * uint64_t{0x8040201008040201} >> 7) & 0x0101010101010101;
}

}  // namespace

Stream& ByteDecoder::restart() {
  next_ = size_ = 0;
  return stream_;
}

void ByteDecoder::seek(Positions& positions) {
  restart().seek(positions);
  skip(positions.take());
}

void ByteDecoder::nextRun() {
  const auto header = static_cast<int8_t>(*stream_.take(1));
  next_ = 0;
  if (header >= 0) {
    size_ = header + kShortestRepeat;
    std::memset(run_, *stream_.take(1), size_);
  } else {
    size_ = -header;
    std::memcpy(run_, stream_.take(size_), size_);
  }
}

void ByteDecoder::read(uint8_t* out, size_t count) {
  while (count > 0) {
    if (next_ == size_) nextRun();
    const size_t step = std::min<size_t>(count, size_ - next_);
    out = std::copy_n(run_ + next_, step, out);
    next_ += step;
    count -= step;
  }
}

void ByteDecoder::skip(uint64_t count) {
  while (count > size_ - next_) {
    count -= size_ - next_;
    nextRun();
  }
  next_ += count;
}

Stream& BitDecoder::restart() {
  bitsLeft_ = 0;
  return bytes_.restart();
}

void BitDecoder::seek(Positions& positions) {
  bitsLeft_ = 0;
  bytes_.seek(positions);
  skip(positions.take());
}

size_t BitDecoder::read(uint8_t* out, size_t count, bool inverted) {
  const uint64_t flip = inverted ? 0x0101010101010101 : 0;
  size_t set = 0;
  for (const uint8_t* end = out + count; out < end;) {
    if (bitsLeft_ == 0 && end - out >= 8) {
      uint8_t bytes[kBytesAtOnce];
      const size_t whole = std::min<size_t>((end - out) / 8, kBytesAtOnce);
      bytes_.read(bytes, whole);
      for (size_t i = 0; i < whole; ++i, out += 8) {
        const uint64_t flags = spreadBits(bytes[i]);
        set += flags * 0x0101010101010101 >> 56;
        const uint64_t written = flags ^ flip;
        std::memcpy(out, &written, sizeof written);
      }
      continue;
    }
    if (bitsLeft_ == 0) {
      bytes_.read(&byte_, 1);
      bitsLeft_ = 8;
    }
    const bool bit = (byte_ >> --bitsLeft_ & 1) != 0;
    set += bit;
    *out++ = bit != inverted;
  }
  return set;
}

uint64_t BitDecoder::skip(uint64_t count) {
  uint8_t ignored[8 * kBytesAtOnce];
  uint64_t set = 0;
  while (count > 0) {
    const size_t step = std::min<uint64_t>(count, sizeof ignored);
    set += read(ignored, step, false);
    count -= step;
  }
  return set;
}

Stream& IntegerDecoder::restart(Sign sign, bool isVersion2) {
  isSigned_ = sign == Sign::Signed;
  isVersion2_ = isVersion2;
  next_ = size_ = 0;
  return stream_;
}

void IntegerDecoder::seek(Positions& positions) {
  next_ = size_ = 0;
  stream_.seek(positions);
  skip(positions.take());
}

void IntegerDecoder::skip(uint64_t count) {
  while (count > size_ - next_) {
    count -= size_ - next_;
    nextRuns(count);
  }
  next_ += count;
}

uint64_t IntegerDecoder::sum(uint64_t count) {
  uint64_t total = 0;
  for (; count > 0; --count) {
    if (next_ == size_) nextRuns();
    total += static_cast<uint32_t>(run_[next_++]);
  }
  return total;
}

void IntegerDecoder::nextRuns(uint64_t unwanted) {
  // A new run is begun only while the longest would still lie within these bytes.
  constexpr size_t kLongestEncodedRun = 8 * kLongestRun + 512;
  const std::string_view bytes = stream_.peek(2 * kLongestEncodedRun);
  const char* last = bytes.data() + std::min(bytes.size(), kLongestEncodedRun);
  ByteReader in(bytes);
  uint32_t size = 0;
  do {
    const uint64_t stillUnwanted = unwanted - std::min<uint64_t>(unwanted, size);
    size +=
        isVersion2_ ? readVersion2(in, run_ + size, stillUnwanted) : readVersion1(in, run_ + size);
  } while (size < kEnoughValues && in.position() < last);
  stream_.consume(bytes.size() - in.remaining());
  next_ = 0;
  size_ = size;
}

uint32_t IntegerDecoder::readVersion1(ByteReader& in, uint64_t* out) const {
  const auto header = in.little<int8_t>();
  if (header < 0) {
    std::generate_n(out, -header, [&] { return varint(in); });
    return -header;
  }
  const uint32_t count = header + kShortestRepeat;
  const auto step = static_cast<uint64_t>(in.little<int8_t>());
  const uint64_t first = varint(in);
  for (uint32_t i = 0; i < count; ++i) out[i] = first + i * step;
  return count;
}

[[gnu::always_inline]] inline uint32_t IntegerDecoder::readVersion2(ByteReader& in, uint64_t* out,
                                                                    uint64_t unwanted) const {
  enum Kind : uint8_t { kShortRepeat, kDirect, kPatchedBase, kDelta };
  const uint8_t header = in.byte();
  if (header >> 6 == kShortRepeat) {
    const uint64_t value = readBigEndian(in, (header >> 3) + 1);
    // Filling the longest such run needs no branch.
    std::fill_n(out, 7 + kShortestRepeat, isSigned_ ? unzigzag(value) : value);
    return (header & 7) + kShortestRepeat;
  }
  const uint32_t widthCode = header >> 1 & 31;
  const uint32_t width = kWidths[widthCode];
  const uint32_t count = ((header & 1) << 8 | in.byte()) + 1;
  if (header >> 6 == kDelta) {
    readDelta(in, widthCode == 0 ? 0 : width, count, out);
  } else if (header >> 6 == kPatchedBase) {
    readPatchedBase(in, width, count, out);
  } else if (count <= unwanted) {
    in.skip(packedBytes(count, width));
  } else {
    unpack(in, width, count, out);
    if (isSigned_) std::transform(out, out + (count + 7) / 8 * 8, out, unzigzag);
  }
  return count;
}

void IntegerDecoder::readDelta(ByteReader& in, uint32_t width, uint32_t count,
                               uint64_t* out) const {
  uint64_t value = varint(in);
  const int64_t step = in.zigzag();
  if (width == 0) {
    for (uint32_t i = 0; i < count; ++i, value += step) out[i] = value;
    return;
  }
  if (count < 2) failDamaged("a delta run is too short");
  out[0] = value;
  out[1] = value += step;
  unpack(in, width, count - 2, out + 2);
  for (uint32_t i = 2; i < count; ++i) out[i] = value += step < 0 ? -out[i] : out[i];
}

}  // namespace hqlc::orc

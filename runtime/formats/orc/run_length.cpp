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
  return loadBig<uint64_t>(in.bytes(size).data()) >> (64 - 8 * size);
}

void unpack(ByteReader& in, uint32_t width, uint32_t count, uint64_t* out) {
  unpackBig(in.bytes(packedBytes(count, width)).data(), width, count, out);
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
    nextRun(count);
  }
  next_ += count;
}

uint64_t IntegerDecoder::sum(uint64_t count) {
  uint64_t total = 0;
  for (; count > 0; --count) {
    if (next_ == size_) nextRun();
    total += static_cast<uint32_t>(run_[next_++]);
  }
  return total;
}

void IntegerDecoder::nextRun(uint64_t unwanted) {
  constexpr size_t kLongestEncodedRun = 8 * kLongestRun + 512;
  const std::string_view bytes = stream_.peek(kLongestEncodedRun);
  ByteReader in(bytes);
  next_ = 0;
  if (!isVersion2_) {
    readVersion1(in);
  } else if (const uint8_t header = in.byte(); header >> 6 == 0) {
    readShortRepeat(in, header);
  } else {
    const uint32_t widthCode = header >> 1 & 31;
    size_ = ((header & 1) << 8 | in.byte()) + 1;
    switch (header >> 6) {
      case 1: readDirect(in, kWidths[widthCode], unwanted); break;
      case 2: readPatchedBase(in, kWidths[widthCode]); break;
      default: readDelta(in, widthCode == 0 ? 0 : kWidths[widthCode]); break;
    }
  }
  stream_.consume(bytes.size() - in.remaining());
}

void IntegerDecoder::readVersion1(ByteReader& in) {
  const auto header = in.little<int8_t>();
  if (header < 0) {
    size_ = -header;
    for (uint32_t i = 0; i < size_; ++i) run_[i] = varint(in);
    return;
  }
  size_ = header + kShortestRepeat;
  const auto step = static_cast<uint64_t>(in.little<int8_t>());
  const uint64_t first = varint(in);
  for (uint32_t i = 0; i < size_; ++i) run_[i] = first + i * step;
}

void IntegerDecoder::readShortRepeat(ByteReader& in, uint8_t header) {
  uint64_t value = readBigEndian(in, (header >> 3) + 1);
  if (isSigned_) value = value >> 1 ^ -(value & 1);
  size_ = (header & 7) + kShortestRepeat;
  std::fill_n(run_, 7 + kShortestRepeat, value);  // A fixed count needs no branch.
}

void IntegerDecoder::readDirect(ByteReader& in, uint32_t width, uint64_t unwanted) {
  const uint32_t count = size_;
  if (count <= unwanted) return in.skip(packedBytes(count, width));
  unpack(in, width, count, run_);
  if (!isSigned_) return;
  for (uint32_t i = 0; i < count; ++i) run_[i] = run_[i] >> 1 ^ -(run_[i] & 1);
}

void IntegerDecoder::readPatchedBase(ByteReader& in, uint32_t width) {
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
  unpack(in, width, size_, run_);

  uint64_t patches[32];
  unpack(in, *std::lower_bound(kWidths, std::end(kWidths), entryWidth), patchCount, patches);
  uint64_t at = 0;
  for (uint32_t i = 0; i < patchCount; ++i) {
    at += patches[i] >> patchWidth;
    if (at >= size_) failDamaged("a patch lies outside its run");
    run_[at] |= (patches[i] & ((uint64_t{1} << patchWidth) - 1)) << width;
  }
  for (uint32_t i = 0, count = size_; i < count; ++i) run_[i] += base;
}

void IntegerDecoder::readDelta(ByteReader& in, uint32_t width) {
  const uint32_t count = size_;
  uint64_t value = varint(in);
  const int64_t step = in.zigzag();
  if (width == 0) {
    for (uint32_t i = 0; i < count; ++i, value += step) run_[i] = value;
    return;
  }
  if (count < 2) failDamaged("a delta run is too short");
  run_[0] = value;
  run_[1] = value += step;
  unpack(in, width, count - 2, run_ + 2);
  for (uint32_t i = 2; i < count; ++i) run_[i] = value += step < 0 ? -run_[i] : run_[i];
}

}  // namespace hqlc::orc

#include "runtime/formats/parquet/encodings.h"

#include "runtime/formats/columnar/bit_packing.h"
#include "runtime/formats/parquet/hybrid.h"

namespace hqlc::parquet {
namespace {

uint64_t widePackedValue(const char* packed, uint32_t width, uint64_t index) {
  const uint64_t bit = index * width;
  const uint64_t word = loadLittle<unsigned __int128>(packed + bit / 8) >> (bit % 8);
  return width == 64 ? word : word & ((uint64_t{1} << width) - 1);
}

/// Gives the number of values, which it puts in `buffer`. Sums wrap, as they did when written.
template <typename T>
uint32_t readDeltas(ByteReader& in, uint32_t most, Block& buffer) {
  const uint64_t blockSize = in.varint();
  const uint64_t miniblocks = in.varint();
  const uint64_t count = in.varint();
  if (count > most || miniblocks == 0 || blockSize > INT32_MAX || blockSize < miniblocks)
    failDamaged("a delta header is malformed");
  const uint64_t miniblockSize = blockSize / miniblocks;
  buffer.reserve(count * sizeof(T));
  T* out = buffer.as<T>();
  T value = out[0] = in.zigzag();
  for (uint64_t done = 1; done < count;) {
    const auto smallest = static_cast<uint64_t>(in.zigzag());
    for (const uint8_t width : in.bytes(miniblocks)) {
      if (done == count) break;
      if (width > 64) failDamaged("packed values are too wide");
      const uint64_t step = std::min(miniblockSize, count - done);
      const char* packed = in.bytes(packedBytes(step, width)).data();
      in.skip(std::min<uint64_t>(packedBytes(miniblockSize, width) - packedBytes(step, width),
                                 in.remaining()));
      for (uint64_t i = 0; i < step; ++i)
        out[done++] = value += smallest + widePackedValue(packed, width, i);
    }
  }
  return count;
}

/// Each value is a prefix of the one before, of no length without `hasPrefixes`, and a suffix.
std::string_view joinDeltaBytes(const SchemaNode& leaf, ByteReader in, uint32_t most,
                                bool hasPrefixes, Block& buffer) {
  Block prefixes;
  Block suffixes;
  const uint32_t prefixCount = hasPrefixes ? readDeltas<uint32_t>(in, most, prefixes) : 0;
  const uint32_t count = readDeltas<uint32_t>(in, most, suffixes);
  if (hasPrefixes && prefixCount != count) failDamaged("prefixes and suffixes do not pair up");
  const size_t lengthSize = leaf.stored == StoredType::Bytes ? sizeof(uint32_t) : 0;
  size_t end = 0;
  uint32_t size = 0;
  buffer.reserve(0);
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t prefix = hasPrefixes ? prefixes.as<uint32_t>()[i] : 0;
    const std::string_view suffix = in.bytes(suffixes.as<uint32_t>()[i]);
    if (prefix > size) failDamaged("a prefix is longer than its source");
    const size_t previous = end - std::exchange(size, prefix + suffix.size());
    buffer.reserve(end + lengthSize + size, end);
    char* out = buffer.data() + end;
    std::memcpy(out, &size, sizeof size);
    std::memcpy(out + lengthSize, buffer.data() + previous, prefix);
    suffix.copy(out + lengthSize + prefix, suffix.size());
    end += lengthSize + size;
  }
  return {buffer.data(), end};
}

std::string_view joinByteStreams(std::string_view bytes, size_t width, Block& buffer) {
  const size_t count = bytes.size() / width;
  buffer.reserve(bytes.size());
  char* out = buffer.data();
  for (size_t byte = 0; byte < width && count != 0; ++byte)
    for (size_t i = 0; i < count; ++i) out[i * width + byte] = bytes[byte * count + i];
  return {out, count * width};
}

std::string_view spreadBooleans(std::string_view bits, Block& buffer) {
  buffer.reserve(bits.size() * 8);
  for (size_t i = 0; i < bits.size(); ++i) {
    const uint64_t own =
        static_cast<uint8_t>(bits[i]) * uint64_t{0x0101010101010101} & 0x8040201008040201;
    buffer.as<uint64_t>()[i] = (own + 0x7F7F7F7F7F7F7F7F) >> 7 & 0x0101010101010101;
  }
  return {buffer.data(), bits.size() * 8};
}

std::string_view expandBooleanRuns(ByteReader in, uint32_t count, Block& buffer) {
  constexpr uint32_t kAtOnce = 512;
  buffer.reserve(count);
  if (count == 0) return {buffer.data(), count};
  HybridDecoder runs(in.bytes(in.little<uint32_t>()), 1);
  for (uint32_t first = 0; first < count; first += kAtOnce) {
    uint32_t values[kAtOnce + HybridDecoder::kOverrun];
    const uint32_t step = std::min(kAtOnce, count - first);
    runs.read(first, step, values);
    for (uint32_t i = 0; i < step; ++i) buffer.data()[first + i] = static_cast<char>(values[i] & 1);
  }
  return {buffer.data(), count};
}

}  // namespace

size_t plainWidth(const SchemaNode& leaf) {
  constexpr size_t kWidths[] = {1, 4, 8, 12, 4, 8, 0};
  if (leaf.stored != StoredType::FixedBytes) return kWidths[static_cast<size_t>(*leaf.stored)];
  if (leaf.fixedLength == 0) failDamaged("a fixed-length column has no length");
  return leaf.fixedLength;
}

std::string_view toPlain(const SchemaNode& leaf, Encoding encoding, std::string_view bytes,
                         uint32_t count, Block& buffer) {
  using enum StoredType;
  const StoredType type = *leaf.stored;
  const size_t width = plainWidth(leaf);
  ByteReader in(bytes);
  if (encoding == Encoding::Plain) return type == Boolean ? spreadBooleans(bytes, buffer) : bytes;
  if (encoding == Encoding::Hybrid && type == Boolean) return expandBooleanRuns(in, count, buffer);
  if (encoding == Encoding::ByteStreamSplit && width != 0 && type != Boolean)
    return joinByteStreams(bytes, width, buffer);
  if (encoding == Encoding::Delta && (type == Int32 || type == Int64)) {
    count = type == Int32 ? readDeltas<uint32_t>(in, count, buffer)
                          : readDeltas<uint64_t>(in, count, buffer);
    return {buffer.data(), count * width};
  }
  if ((encoding == Encoding::DeltaLengthBytes || encoding == Encoding::DeltaBytes) && type >= Bytes)
    return joinDeltaBytes(leaf, in, count, encoding == Encoding::DeltaBytes, buffer);
  fail("column '{}' has encoding number {}, which is not supported for its type", leaf.name,
       static_cast<int>(encoding));
}

}  // namespace hqlc::parquet

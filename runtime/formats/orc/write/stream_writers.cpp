#include "runtime/formats/orc/write/stream_writers.h"

namespace hqlc::orc {
namespace {

/// Shorter runs would save little, and slow both the writer and the reader.
constexpr size_t kShortestRun = 8;
/// Version 1, and bytes: a header counts a run from 3, and other values negatively.
constexpr size_t kRunBias = 3;
constexpr size_t kLongestRun1 = 128;
constexpr size_t kLongestRun2 = 512;
constexpr size_t kFewestBytesWorthCompressing = 48;

enum RunKind : uint8_t { kDirect = 1, kDelta = 3 };

uint64_t zigzag(int64_t value) { return static_cast<uint64_t>(value) << 1 ^ (value >> 63); }

template <typename Cell>
int64_t stepAt(const Cell* values) {
  return static_cast<int64_t>(static_cast<uint64_t>(values[1]) - values[0]);
}

/// Cuts values into pieces of at most `longest`: runs with one step that `allows` accepts, and the
/// values between them.
template <typename Cell>
void splitIntoRuns(const Cell* values, size_t count, size_t longest, auto allows, auto onRun,
                   auto onOthers) {
  const auto runAt = [&](size_t first) {
    const size_t most = std::min(count - first, longest);
    if (most < kShortestRun) return size_t{0};
    const int64_t step = stepAt(values + first);
    size_t length = 2;
    while (length < most && stepAt(values + first + length - 1) == step) ++length;
    return length >= kShortestRun && allows(step) ? length : 0;
  };
  for (size_t first = 0; first < count;) {
    size_t length = runAt(first);
    if (length != 0) {
      onRun(values + first, length);
    } else {
      const size_t most = std::min(count - first, longest);
      do length = std::min(length + kShortestRun, most);
      while (length < most && runAt(first + length) == 0);
      onOthers(values + first, length);
    }
    first += length;
  }
}

/// Powers of two and whole bytes, as Hive chooses: they are quick to read and compress well.
uint32_t widthFor(uint64_t bits) {
  const auto needed = static_cast<uint32_t>(std::bit_width(bits));
  return needed <= 8 ? std::bit_ceil(needed) : (needed + 7) / 8 * 8;
}

char* storeHeader(char* out, RunKind kind, uint32_t width, size_t count) {
  const uint32_t code = width == 0 ? 0 : width <= 24 ? width - 1 : 23 + width / 8;
  *out++ = static_cast<char>(kind << 6 | code << 1 | (count - 1) >> 8);
  *out++ = static_cast<char>(count - 1);
  return out;
}

char* storePacked(char* out, const uint64_t* values, size_t count, uint32_t width) {
  if (width >= 8) {
    // Each store is wider than its value, and the next overwrites the excess.
    for (size_t i = 0; i < count; ++i, out += width / 8) {
      const uint64_t word = __builtin_bswap64(values[i] << (64 - width));
      std::memcpy(out, &word, sizeof word);
    }
    return out;
  }
  for (size_t i = 0; i < count;) {
    uint64_t byte = 0;
    for (uint32_t left = 8; left > 0 && i < count;) byte |= values[i++] << (left -= width);
    *out++ = static_cast<char>(byte);
  }
  return out;
}

/// The sizes of the steps after the first, ORed together, if all go the way of the first.
std::optional<uint64_t> laterSteps(const int64_t* values, size_t count, uint64_t* sizes) {
  if (count < kShortestRun || values[0] == values[1]) return std::nullopt;
  const int64_t direction = values[1] > values[0] ? 1 : -1;
  uint64_t bits = 0;
  for (size_t i = 2; i < count; ++i) {
    const int64_t size = stepAt(values + i - 1) * direction;
    if (size < 0) return std::nullopt;
    bits |= sizes[i - 2] = size;
  }
  return bits;
}

}  // namespace

void StreamWriter::makeRoom(size_t size) {
  compressChunks(compression_.blockSize);
  const size_t needed = size_ + size + Block::kPadding;
  if (needed > plain_.size()) plain_.resize(needed + needed / 2);
}

void StreamWriter::compressChunks(size_t least) {
  std::string_view left(plain_.data(), size_);
  while (left.size() >= least) {
    const std::string_view chunk = left.substr(0, compression_.blockSize);
    left.remove_prefix(chunk.size());
    if (compression_.kind == CompressionKind::None) {
      chunks_ += chunk;
      continue;
    }
    const size_t start = chunks_.append(kChunkHeaderSize, '\0').size();
    const bool isTried = chunk.size() >= kFewestBytesWorthCompressing;
    if (isTried) compress(codecOf(compression_.kind), chunk, chunks_);
    const bool isOriginal = !isTried || chunks_.size() - start >= chunk.size();
    if (isOriginal) chunks_.erase(start).append(chunk);
    const uint32_t header = (chunks_.size() - start) * 2 + (isOriginal ? 1 : 0);
    std::memcpy(chunks_.data() + start - kChunkHeaderSize, &header, kChunkHeaderSize);
  }
  if (left.size() != size_) std::memmove(plain_.data(), left.data(), left.size());
  size_ = left.size();
}

void StreamWriter::appendPosition(std::vector<uint64_t>& positions) {
  if (compression_.kind == CompressionKind::None) return positions.push_back(bytes());
  compressChunks(compression_.blockSize);
  positions.insert(positions.end(), {chunks_.size(), size_});
}

std::string StreamWriter::finish() {
  compressChunks(1);
  std::string().swap(plain_);
  return std::exchange(chunks_, {});
}

std::string compressed(Compression compression, std::string_view bytes) {
  StreamWriter stream(compression);
  stream.append(bytes);
  return stream.finish();
}

char* ByteWriter::encode(const uint8_t* values, size_t count, char* out) const {
  splitIntoRuns(
      values, count, kLongestRun1, [](int64_t step) { return step == 0; },
      [&](const uint8_t* run, size_t length) {
        *out++ = static_cast<char>(length - kRunBias);
        *out++ = static_cast<char>(*run);
      },
      [&](const uint8_t* others, size_t length) {
        *out++ = static_cast<char>(-length);
        out = std::copy_n(others, length, out);
      });
  return out;
}

void BitWriter::addOnes(size_t count) {
  for (; count > 0 && bits_ != 0; --count) add(true);
  std::fill_n(extend(count / 8), count / 8, 0xFF);
  for (count %= 8; count > 0; --count) add(true);
}

void BitWriter::appendPosition(std::vector<uint64_t>& positions) {
  ByteWriter::appendPosition(positions);
  positions.push_back(bits_);
}

std::string BitWriter::finish() {
  if (bits_ != 0) endByte();
  return ByteWriter::finish();
}

uint64_t IntegerWriter::stored(int64_t value) const { return isSigned_ ? zigzag(value) : value; }

char* IntegerWriter::encode(const int64_t* values, size_t count, char* out) const {
  return isVersion2_ ? encodeVersion2(values, count, out) : encodeVersion1(values, count, out);
}

char* IntegerWriter::encodeVersion1(const int64_t* values, size_t count, char* out) const {
  splitIntoRuns(
      values, count, kLongestRun1, [](int64_t step) { return step == static_cast<int8_t>(step); },
      [&](const int64_t* run, size_t length) {
        *out++ = static_cast<char>(length - kRunBias);
        *out++ = static_cast<char>(stepAt(run));
        out = storeVarint(out, stored(*run));
      },
      [&](const int64_t* others, size_t length) {
        *out++ = static_cast<char>(-length);
        for (size_t i = 0; i < length; ++i) out = storeVarint(out, stored(others[i]));
      });
  return out;
}

char* IntegerWriter::encodeVersion2(const int64_t* values, size_t count, char* out) const {
  splitIntoRuns(
      values, count, kLongestRun2, [](int64_t step) { return step == static_cast<int32_t>(step); },
      [&](const int64_t* run, size_t length) {
        out = storeVarint(storeHeader(out, kDelta, 0, length), stored(*run));
        out = storeVarint(out, zigzag(stepAt(run)));
      },
      [&](const int64_t* others, size_t length) { out = pack(others, length, out); });
  return out;
}

/// As their steps if those are narrower, as they are for sorted values.
char* IntegerWriter::pack(const int64_t* values, size_t count, char* out) const {
  uint64_t cells[kLongestRun2];
  uint64_t bits = 0;
  for (size_t i = 0; i < count; ++i) bits |= cells[i] = stored(values[i]);
  const uint32_t width = widthFor(bits);
  uint64_t sizes[kLongestRun2];
  // Steps between the widest values could overflow.
  const std::optional<uint64_t> steps =
      width < 64 ? laterSteps(values, count, sizes) : std::nullopt;
  // The code for one bit would mean that all steps are the same.
  const uint32_t stepWidth = steps ? std::max(2U, widthFor(*steps)) : width;
  if (stepWidth >= width)
    return storePacked(storeHeader(out, kDirect, width, count), cells, count, width);
  out = storeVarint(storeHeader(out, kDelta, stepWidth, count), cells[0]);
  return storePacked(storeVarint(out, zigzag(stepAt(values))), sizes, count - 2, stepWidth);
}

}  // namespace hqlc::orc

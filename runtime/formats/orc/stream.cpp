#include "runtime/formats/orc/stream.h"

#include <dlfcn.h>

#include "common/diagnostic.h"
#include "runtime/formats/orc/module/module.h"

namespace hqlc::orc {
namespace {

constexpr size_t kUncompressedReadSize = size_t{60} * 1024;

size_t decompressLzo(std::string_view chunk, char* out, size_t capacity) {
  static const auto kDecompress = [] {
    void* library = dlopen("libhqlc_orc.so", RTLD_LAZY);
    void* entry = library != nullptr ? dlsym(library, "hqlcDecompressLzo") : nullptr;
    if (entry == nullptr) fail("cannot load the module for LZO: {}", dlerror());
    return reinterpret_cast<decltype(&hqlcDecompressLzo)>(entry);
  }();
  const int64_t size = kDecompress(chunk.data(), chunk.size(), out, capacity);
  if (size < 0) failDamaged("it is not valid LZO");
  return size;
}

size_t decompressChunk(Compression compression, std::string_view chunk, char* out) {
  return compression.kind == CompressionKind::Lzo
             ? decompressLzo(chunk, out, compression.blockSize)
             : decompressUpTo(codecOf(compression.kind), chunk, out, compression.blockSize);
}

}  // namespace

Codec codecOf(CompressionKind kind) {
  switch (kind) {
    case CompressionKind::Zlib: return Codec::Deflate;
    case CompressionKind::Snappy: return Codec::Snappy;
    case CompressionKind::Lz4: return Codec::Lz4;
    case CompressionKind::Zstd: return Codec::Zstd;
    default: return Codec::None;
  }
}

void Stream::open(const InputFile& input, Compression compression, Extent extent) {
  input_ = &input;
  compression_ = compression;
  extent_ = extent;
  offset_ = next_ = end_ = 0;
  chunks_.clear();
  buffer_.reserve(0);
}

void Stream::seek(Positions& positions) {
  const uint64_t offset = positions.take();
  const uint64_t within = compression_.kind == CompressionKind::None ? 0 : positions.take();
  if (offset > extent_.size || within > compression_.blockSize)
    failDamaged("the row index points outside a stream");
  for (const Chunk& chunk : chunks_) {
    const int64_t target = chunk.startInBuffer + static_cast<int64_t>(within);
    if (chunk.offset != offset || target < 0 || static_cast<size_t>(target) > end_) continue;
    next_ = target;
    return;
  }
  chunks_.clear();
  offset_ = offset;
  next_ = end_ = 0;
  skip(within);
}

const char* Stream::take(size_t size) {
  const std::string_view bytes = peek(size);
  if (bytes.size() < size) failDamaged("a stream ends early");
  consume(size);
  return bytes.data();
}

void Stream::skip(uint64_t size) {
  while (size > 0) {
    const size_t step = std::min<uint64_t>(size, peek(1).size());
    if (step == 0) failDamaged("a stream ends early");
    consume(step);
    size -= step;
  }
}

void Stream::fill(size_t size) {
  if (offset_ == extent_.size) return;
  dropConsumed();
  while (end_ < size && offset_ < extent_.size) appendChunk();
}

void Stream::dropConsumed() {
  std::memmove(buffer_.data(), buffer_.data() + next_, end_ - next_);
  for (Chunk& chunk : chunks_) chunk.startInBuffer -= static_cast<int64_t>(next_);
  while (chunks_.size() > 1 && chunks_[1].startInBuffer <= 0) chunks_.erase(chunks_.begin());
  end_ -= std::exchange(next_, 0);
}

void Stream::appendChunk() {
  const uint64_t left = extent_.size - offset_;
  const auto copy = [&](size_t size) {
    buffer_.reserve(end_ + size, end_);
    input_->read(extent_.offset + offset_, buffer_.data() + end_, size);
    end_ += size;
    offset_ += size;
  };
  if (compression_.kind == CompressionKind::None)
    return copy(std::min<uint64_t>(left, kUncompressedReadSize));

  char header[4] = {};
  input_->read(extent_.offset + offset_, header, kChunkHeaderSize);
  const size_t size = loadLittle<uint32_t>(header) / 2;
  if (kChunkHeaderSize + size > left) failDamaged("a compressed chunk runs past its stream");
  chunks_.push_back({offset_, static_cast<int64_t>(end_)});
  offset_ += kChunkHeaderSize;
  if (const bool isOriginal = (header[0] & 1) != 0; isOriginal) return copy(size);

  const std::string_view compressed = input_->read(extent_.offset + offset_, size, compressed_);
  buffer_.reserve(end_ + compression_.blockSize, end_);
  end_ += decompressChunk(compression_, compressed, buffer_.data() + end_);
  offset_ += size;
}

std::string readStream(const InputFile& input, Compression compression, Extent extent) {
  Stream stream;
  stream.open(input, compression, extent);
  return std::string(stream.peek(SIZE_MAX));
}

}  // namespace hqlc::orc

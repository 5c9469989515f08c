#pragma once

#include <vector>

#include "runtime/formats/bytes.h"
#include "runtime/formats/codec.h"
#include "runtime/formats/input_file.h"

namespace hqlc::orc {

/// Numbered as in the file.
enum class CompressionKind : uint8_t { None, Zlib, Snappy, Lzo, Lz4, Zstd };

/// Not for LZO.
Codec codecOf(CompressionKind kind);

/// Twice the size of the chunk, plus one if it is stored as it was.
constexpr size_t kChunkHeaderSize = 3;

struct Compression {
  CompressionKind kind = CompressionKind::None;
  /// The most that one chunk holds.
  uint64_t blockSize = uint64_t{256} * 1024;
};

struct Extent {
  uint64_t offset = 0;
  uint64_t size = 0;
};

/// Where a column's streams stand at the start of a row group; each decoder takes its share.
class Positions {
 public:
  explicit Positions(const std::vector<uint64_t>& values) : values_(values) {}
  uint64_t take() {
    if (next_ == values_.size()) failDamaged("the row index has too few positions");
    return values_[next_++];
  }

 private:
  const std::vector<uint64_t>& values_;
  size_t next_ = 0;
};

/// The bytes of one stream, read and decompressed a chunk at a time. What it hands out is
/// contiguous, padded as a Block is, and valid until its next call.
class Stream {
 public:
  void open(const InputFile& input, Compression compression, Extent extent);
  void seek(Positions& positions);

  /// At least `size` bytes, or all that are left. Follow it with `consume`.
  std::string_view peek(size_t size) {
    if (end_ - next_ < size) fill(size);
    return {buffer_.data() + next_, end_ - next_};
  }
  void consume(size_t size) { next_ += size; }
  const char* take(size_t size);
  void skip(uint64_t size);

 private:
  /// A chunk of which the buffer holds all or the end.
  struct Chunk {
    uint64_t offset;
    int64_t startInBuffer;
  };

  void fill(size_t size);
  void dropConsumed();
  void appendChunk();

  const InputFile* input_ = nullptr;
  Compression compression_;
  Extent extent_;
  /// Of the next chunk, from the start of the stream.
  uint64_t offset_ = 0;
  std::vector<Chunk> chunks_;
  Block compressed_;
  Block buffer_;
  size_t next_ = 0;
  size_t end_ = 0;
};

/// A whole stream, such as a footer or an index.
std::string readStream(const InputFile& input, Compression compression, Extent extent);

}  // namespace hqlc::orc

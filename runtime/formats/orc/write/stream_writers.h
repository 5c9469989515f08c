#pragma once

#include "runtime/formats/orc/stream.h"

// The streams of a stripe as they are written: the reverse of stream.h and run_length.h.
namespace hqlc::orc {

/// Plain bytes, compressed a chunk at a time.
class StreamWriter {
 public:
  explicit StreamWriter(Compression compression) : compression_(compression) {}
  StreamWriter(const StreamWriter&) = delete;
  virtual ~StreamWriter() = default;

  /// Gives room for up to `size` bytes, padded as a Block is. Follow it with `commit`.
  char* reserve(size_t size) {
    if (size_ + size + Block::kPadding > plain_.size()) makeRoom(size);
    return plain_.data() + size_;
  }
  void commit(const char* end) { size_ = end - plain_.data(); }
  void append(std::string_view bytes) {
    char* out = reserve(bytes.size());
    commit(out + bytes.copy(out, bytes.size()));
  }

  /// Adds what a reader needs to find the next value.
  virtual void appendPosition(std::vector<uint64_t>& positions);
  /// Gives the whole stream, and begins another.
  virtual std::string finish();
  size_t bytes() const { return size_ + chunks_.size(); }

 private:
  void makeRoom(size_t size);
  /// Compresses chunks while at least `least` bytes wait.
  void compressChunks(size_t least);

  Compression compression_;
  std::string plain_;
  size_t size_ = 0;
  std::string chunks_;
};

/// A whole stream, such as a footer or an index.
std::string compressed(Compression compression, std::string_view bytes);

/// Gives the end. It takes at most 19 bytes.
template <typename Unsigned>
char* storeVarint(char* out, Unsigned value) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
  *out++ = static_cast<char>(value);
  return out;
}

/// Values that are encoded in runs. A run never spans a position.
template <typename Cell>
class RunWriter : public StreamWriter {
 public:
  using StreamWriter::StreamWriter;

  /// Gives room for values, all of which must be set.
  Cell* extend(size_t count) {
    if (count_ >= kEnoughValues) endRuns();
    if (count_ + count > values_.size()) values_.resize(count_ + count);
    return values_.data() + std::exchange(count_, count_ + count);
  }
  void appendPosition(std::vector<uint64_t>& positions) override {
    endRuns();
    StreamWriter::appendPosition(positions);
    positions.push_back(0);
  }
  std::string finish() override {
    endRuns();
    return StreamWriter::finish();
  }

 private:
  static constexpr size_t kEnoughValues = 512;
  /// A varint of 64 bits, and a header.
  static constexpr size_t kMostBytesPerValue = 12;

  /// Gives the end of what it wrote.
  virtual char* encode(const Cell* values, size_t count, char* out) const = 0;
  void endRuns() {
    const size_t count = std::exchange(count_, 0);
    commit(encode(values_.data(), count, reserve(count * kMostBytesPerValue)));
  }

  std::vector<Cell> values_;
  size_t count_ = 0;
};

class ByteWriter : public RunWriter<uint8_t> {
 public:
  using RunWriter::RunWriter;

 private:
  char* encode(const uint8_t* values, size_t count, char* out) const override;
};

class BitWriter final : public ByteWriter {
 public:
  using ByteWriter::ByteWriter;

  void add(bool bit) {
    byte_ |= static_cast<uint8_t>(bit) << (7 - bits_);
    if (++bits_ == 8) endByte();
  }
  void addOnes(size_t count);
  void appendPosition(std::vector<uint64_t>& positions) override;
  std::string finish() override;

 private:
  void endByte() {
    *extend(1) = std::exchange(byte_, 0);
    bits_ = 0;
  }

  uint8_t byte_ = 0;
  uint8_t bits_ = 0;
};

class IntegerWriter final : public RunWriter<int64_t> {
 public:
  IntegerWriter(Compression compression, bool isSigned, bool isVersion2)
      : RunWriter(compression), isSigned_(isSigned), isVersion2_(isVersion2) {}

 private:
  char* encode(const int64_t* values, size_t count, char* out) const override;
  char* encodeVersion1(const int64_t* values, size_t count, char* out) const;
  char* encodeVersion2(const int64_t* values, size_t count, char* out) const;
  char* pack(const int64_t* values, size_t count, char* out) const;
  /// The value as it is stored.
  uint64_t stored(int64_t value) const;

  bool isSigned_;
  bool isVersion2_;
};

}  // namespace hqlc::orc

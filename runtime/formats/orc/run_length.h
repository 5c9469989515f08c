#pragma once

#include "runtime/formats/orc/stream.h"

// ORC's run-length encodings. Each decoder holds what it has decoded and hands it out in pieces.
namespace hqlc::orc {

class ByteDecoder {
 public:
  /// The stream is for the caller to open.
  Stream& restart();
  void seek(Positions& positions);
  void read(uint8_t* out, size_t count);
  void skip(uint64_t count);

 private:
  static constexpr size_t kLongestRun = 130;
  void nextRun();

  Stream stream_;
  uint32_t next_ = 0;
  uint32_t size_ = 0;
  uint8_t run_[kLongestRun];
};

class BitDecoder {
 public:
  Stream& restart();
  void seek(Positions& positions);
  /// Writes a byte for each bit, inverted if asked, and gives the number of bits that were set.
  size_t read(uint8_t* out, size_t count, bool inverted);
  uint64_t skip(uint64_t count);

 private:
  ByteDecoder bytes_;
  uint8_t byte_ = 0;
  uint32_t bitsLeft_ = 0;
};

enum class Sign : uint8_t { Unsigned, Signed };

/// Both versions of the encoding of integers.
class IntegerDecoder {
 public:
  Stream& restart(Sign sign, bool isVersion2);
  void seek(Positions& positions);
  void skip(uint64_t count);

  template <typename T>
  void read(T* out, size_t count) {
    while (count > 0) {
      if (next_ == size_) nextRuns();
      const size_t step = std::min<size_t>(count, size_ - next_);
      const uint64_t* from = run_ + next_;
      for (size_t i = 0; i < step; ++i) out[i] = static_cast<T>(from[i]);
      next_ += step;
      out += step;
      count -= step;
    }
  }
  /// Skips lengths, and gives their total.
  uint64_t sum(uint64_t count);

 private:
  static constexpr size_t kLongestRun = 512;
  /// Runs are often a few values long, so they are decoded until there are this many.
  static constexpr size_t kEnoughValues = 256;

  /// The first `unwanted` values may be left undecoded.
  void nextRuns(uint64_t unwanted = 0);
  /// Each decodes one run and gives its length.
  uint32_t readVersion1(ByteReader& in, uint64_t* out) const;
  uint32_t readVersion2(ByteReader& in, uint64_t* out, uint64_t unwanted) const;
  void readDelta(ByteReader& in, uint32_t width, uint32_t count, uint64_t* out) const;
  uint64_t varint(ByteReader& in) const { return isSigned_ ? in.zigzag() : in.varint(); }

  Stream stream_;
  bool isSigned_ = false;
  bool isVersion2_ = false;
  uint32_t next_ = 0;
  uint32_t size_ = 0;
  /// With room for what unpacking writes beyond a run.
  uint64_t run_[kEnoughValues + kLongestRun + 16];
};

}  // namespace hqlc::orc

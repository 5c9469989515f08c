#pragma once

#include "runtime/formats/bytes.h"

// The encoding of levels and dictionary codes: runs of one value, and bit-packed runs, by turns.
namespace hqlc::parquet {

/// Some of a page's values, in ascending order, and the cells that they go to.
struct Picks {
  uint32_t count = 0;
  int64_t shift = 0;
  /// The k-th is the page's value `shift + values[k]` and goes to `cells[k]`. If these are null, it
  /// is value `shift + k` and goes to cell k.
  const uint32_t* values = nullptr;
  const uint32_t* cells = nullptr;

  uint64_t value(uint32_t k) const { return shift + (values != nullptr ? values[k] : k); }
  uint32_t cell(uint32_t k) const { return cells != nullptr ? cells[k] : k; }
};

/// Values are asked for by their index, which must not go back.
class HybridDecoder {
 public:
  /// Room that `read` needs after the values.
  static constexpr uint32_t kOverrun = 16;

  HybridDecoder() = default;
  /// The bytes are padded as a Block is.
  HybridDecoder(std::string_view bytes, uint32_t width);
  /// For the levels that a page leaves out because they can only be 0.
  static HybridDecoder zeros();

  void read(uint64_t first, uint32_t count, uint32_t* out);
  /// Decodes only the values that it is asked for.
  void pick(const Picks& picks, uint32_t* out);
  /// Whether one run of `value` covers the values from `first` up to `end`.
  bool repeats(uint32_t value, uint64_t first, uint64_t end);
  /// Sets a byte to 1 for each value that is not `value`, else to 0. May write 31 bytes too many.
  void markOthers(uint32_t value, uint64_t first, uint32_t count, uint8_t* marks);
  uint64_t count(uint32_t value, uint64_t first, uint64_t end);

 private:
  void advanceTo(uint64_t index);
  void nextRun();
  /// Up to 56 values of a packed run of single bits, flipped so that `value` is a set bit.
  uint64_t bitsAt(uint32_t value, uint64_t first, uint64_t count) const;

  ByteReader in_;
  uint32_t width_ = 0;
  uint64_t runStart_ = 0;
  uint64_t runEnd_ = 0;
  /// Null in a run of `repeated_`.
  const char* packed_ = nullptr;
  uint32_t repeated_ = 0;
};

void appendRepeatedRun(uint32_t value, uint64_t count, uint32_t width, std::string& out);
void appendHybrid(const uint32_t* values, uint32_t count, uint32_t width, std::string& out);

}  // namespace hqlc::parquet

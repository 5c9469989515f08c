#pragma once

#include <span>

#include "runtime/formats/columnar/columnar_file.h"
#include "runtime/formats/parquet/leaf_reader.h"

namespace hqlc::parquet {

/// Steps through the entries of a leaf one by one.
class LeafCursor {
 public:
  /// It is padded as a Block is. No data for NULL.
  using Member = std::string_view;
  /// The most entries that are at hand.
  static constexpr uint32_t kAtOnce = 512;

  LeafCursor(const InputFile& input, const Footer& footer, const SchemaNode& leaf,
             const Type& wanted)
      : reader_(input, footer, leaf, wanted),
        cells_(reader_.decoder().type().width(), kAtOnce + 8) {}

  const ValueDecoder& decoder() const { return reader_.decoder(); }
  void start(size_t rowGroup) {
    reader_.start(rowGroup);
    entriesRead_ = next_ = size_ = 0;
  }

  uint32_t definition() { return definitions_[current()]; }
  /// After the last entry, 0, as if a row began.
  uint32_t repetition() {
    return next_ == size_ && entriesRead_ == reader_.chunkEntries() ? 0 : repetitions_[current()];
  }
  /// NULL if the entry is not a value. Valid until the next call.
  Datum take() {
    const bool isValue = definition() == reader_.leaf().definitionLevel;
    const uint32_t value = valueAt_[next_++];
    return isValue ? datumAt(data_, value, cells_.width()) : Datum();
  }
  /// The entries from the current one on that can be looked at together.
  struct AtHand {
    uint32_t count = 0;
    const uint32_t* definitions = nullptr;
    const uint32_t* repetitions = nullptr;
    /// Their bytes as members of a nested value, and a running total of the sizes.
    const Member* members = nullptr;
    const size_t* bytesBefore = nullptr;
  };
  AtHand atHand() {
    const uint32_t first = current();
    if (!hasMembers_) findMembers();
    return {size_ - first, definitions_ + first, repetitions_ + first, members_ + first,
            bytesBefore_ + first};
  }
  void pass(uint32_t count) { next_ += count; }
  /// Passes an entry, and those after it that repeat at a deeper level.
  void skip(uint32_t level) {
    do next_ = current() + 1;
    while (repetition() > level);
  }

 private:
  uint32_t current() {
    if (next_ == size_) refill();
    return next_;
  }

  void refill();
  void findMembers();

  LeafReader reader_;
  uint64_t entriesRead_ = 0;
  int64_t valuesRead_ = 0;
  uint32_t next_ = 0;
  uint32_t size_ = 0;
  uint32_t definitions_[kAtOnce + HybridDecoder::kOverrun];
  uint32_t repetitions_[kAtOnce + HybridDecoder::kOverrun];
  uint32_t codes_[kAtOnce + HybridDecoder::kOverrun];
  /// For each entry, the values before it.
  uint32_t valueAt_[kAtOnce];
  bool hasMembers_ = false;
  Member members_[kAtOnce];
  size_t bytesBefore_[kAtOnce + 1] = {};
  VectorBuffer cells_;
  ColumnData data_;
};

}  // namespace hqlc::parquet

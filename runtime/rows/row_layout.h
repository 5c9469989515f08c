#pragma once

#include <vector>

#include "runtime/batch.h"

namespace hqlc {

/// Where values lie in a fixed-width row: a header, the columns in order, a null byte for each,
/// then a trailer aligned to 8 bytes. The cell of a NULL is zero.
class RowLayout {
 public:
  explicit RowLayout(std::vector<Type> types = {}, size_t headerBytes = 0, size_t trailerBytes = 0);

  size_t size() const { return types_.size(); }
  const Type& type(size_t column) const { return types_[column]; }
  size_t offset(size_t column) const { return offsets_[column]; }
  size_t nullOffset(size_t column) const { return offsets_.back() + column; }
  size_t trailerOffset() const { return trailerOffset_; }
  size_t width() const { return width_; }
  const std::vector<uint32_t>& stringColumns() const { return stringColumns_; }

  Datum get(const char* row, size_t column) const {
    if (row[nullOffset(column)] != 0) return {};
    return Datum::load(row + offsets_[column], offsets_[column + 1] - offsets_[column]);
  }
  StringRef string(const char* row, size_t column) const {
    StringRef text;
    std::memcpy(static_cast<void*>(&text), row + offsets_[column], sizeof text);
    return text;
  }

 private:
  std::vector<Type> types_;
  std::vector<uint32_t> offsets_;
  std::vector<uint32_t> stringColumns_;
  size_t trailerOffset_ = 0;
  size_t width_ = 0;
};

/// Calls `action` with a value of a type that has the given physical width.
template <typename Action>
void withCellOf(size_t width, const Action& action) {
  switch (width) {
    case 1: return action(uint8_t{});
    case 4: return action(uint32_t{});
    case 8: return action(uint64_t{});
    default: return action(StringRef{});
  }
}

/// Turns rows back into batches. Strings keep pointing into the rows' pages.
class RowGatherer {
 public:
  /// Gathers `columns` columns of the layout, from `first` on.
  RowGatherer(const RowLayout& layout, size_t first, size_t columns);

  Batch& gather(const char* const* rows, uint32_t count);

 private:
  const RowLayout& layout_;
  size_t first_;
  size_t columns_;
  uint32_t capacity_ = 0;
  std::vector<VectorBuffer> buffers_;
  Batch batch_;
};

}  // namespace hqlc

#include "runtime/rows/row_layout.h"

#include <algorithm>
#include <bit>

namespace hqlc {
namespace {

size_t alignUp(size_t bytes) { return (bytes + 7) / 8 * 8; }

}  // namespace

RowLayout::RowLayout(std::vector<Type> types, size_t headerBytes, size_t trailerBytes)
    : types_(std::move(types)), offsets_{static_cast<uint32_t>(headerBytes)} {
  for (uint32_t column = 0; column < types_.size(); ++column) {
    offsets_.push_back(offsets_.back() + types_[column].width());
    if (types_[column].physical() == Physical::Bytes) stringColumns_.push_back(column);
  }
  trailerOffset_ = alignUp(offsets_.back() + types_.size());
  width_ = std::max<size_t>(8, alignUp(trailerOffset_ + trailerBytes));
}

RowGatherer::RowGatherer(const RowLayout& layout, size_t first, size_t columns)
    : layout_(layout), first_(first), columns_(columns) {}

Batch& RowGatherer::gather(const char* const* rows, uint32_t count) {
  if (count > capacity_) {
    capacity_ = std::bit_ceil(count);
    buffers_.clear();
    for (size_t column = 0; column < columns_; ++column) {
      buffers_.emplace_back(layout_.type(first_ + column).width(), capacity_);
    }
  }
  batch_.rows = count;
  batch_.columns.resize(columns_);
  for (size_t column = 0; column < buffers_.size(); ++column) {
    const VectorBuffer& buffer = buffers_[column];
    const size_t offset = layout_.offset(first_ + column);
    const size_t nullOffset = layout_.nullOffset(first_ + column);
    uint8_t* nulls = buffer.nulls();
    withCellOf(buffer.width(), [&]<typename Cell>(Cell) {
      char* cells = buffer.data<char>();
      for (uint32_t i = 0; i < count; ++i) {
        const char* row = rows[i];
        std::memcpy(cells + i * sizeof(Cell), row + offset, sizeof(Cell));
        nulls[i] = row[nullOffset];
      }
    });
    batch_.columns[column] = buffer.vector();
  }
  return batch_;
}

}  // namespace hqlc

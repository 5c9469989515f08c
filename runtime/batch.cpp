#include "runtime/batch.h"

#include <array>

namespace hqlc {
namespace {

constexpr auto kEveryRow = [] {
  std::array<uint32_t, kBatchRows> rows{};
  for (uint32_t row = 0; row < kBatchRows; ++row) rows[row] = row;
  return rows;
}();

}  // namespace

const uint8_t kNoNulls[kBatchRows + Block::kPadding] = {};

Selection Selection::all(uint32_t count) { return {kEveryRow.data(), count}; }

VectorBuffer::VectorBuffer(size_t width, uint32_t rows)
    : block_(rows * (width + 1) + Block::kPadding),
      nulls_(block_.as<uint8_t>() + rows * width + Block::kPadding),
      width_(width) {
  std::memset(nulls_, 0, rows);
}

}  // namespace hqlc

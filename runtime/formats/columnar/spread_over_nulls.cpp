#include "runtime/formats/columnar/spread_over_nulls.h"

#include "runtime/formats/simd_targets.h"
#include "runtime/rows/row_layout.h"

// Highway compiles the first part of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/formats/columnar/spread_over_nulls.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hqlc::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// From the back, so that no value is overwritten before it has moved.
template <typename Cell>
void spread(Cell* cells, const uint8_t* nulls, uint32_t count, uint32_t values) {
  if constexpr (HWY_MAX_BYTES >= 32 && (sizeof(Cell) == 4 || sizeof(Cell) == 8)) {
    const hn::ScalableTag<Cell> lanes;
    const hn::Rebind<uint8_t, decltype(lanes)> flags;
    while (values < count && count >= hn::Lanes(lanes)) {
      count -= hn::Lanes(lanes);
      const auto isValue =
          hn::Eq(hn::PromoteTo(lanes, hn::LoadU(flags, nulls + count)), hn::Zero(lanes));
      values -= hn::CountTrue(lanes, isValue);
      hn::StoreU(hn::Expand(hn::LoadU(lanes, cells + values), isValue), lanes, cells + count);
    }
  }
  while (values != 0 && values < count) {
    cells[--count] = cells[values - 1];
    values -= 1 - nulls[count];
  }
}

void spreadCells(char* cells, size_t width, const uint8_t* nulls, uint32_t count, uint32_t values) {
  withCellOf(width, [&]<typename Cell>(Cell) {
    spread(reinterpret_cast<Cell*>(cells), nulls, count, values);
  });
}

}  // namespace hqlc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hqlc {

HWY_EXPORT(spreadCells);

void spreadOverNulls(char* cells, size_t width, const uint8_t* nulls, uint32_t count,
                     uint32_t values) {
  HWY_DYNAMIC_DISPATCH(spreadCells)(cells, width, nulls, count, values);
}

}  // namespace hqlc
#endif

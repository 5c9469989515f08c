#include "runtime/exec/value_set.h"

#include <array>
#include <bit>
#include <cmath>

#include "runtime/exec/string_helpers.h"
#include "runtime/rows/row_collector.h"

namespace hqlc {
namespace {

template <typename Number>
Datum canonicalNumber(const Datum& datum) {
  const auto number = datum.as<Number>();
  return Datum::of<Number>(std::isnan(number) ? NAN : number + Number{0});
}

StringRef cellOf(const Value& value) {
  if (value.type().is(TypeKind::Float)) return canonicalNumber<float>(value.datum()).storage;
  if (value.type().is(TypeKind::Double)) return canonicalNumber<double>(value.datum()).storage;
  return value.datum().storage;
}

}  // namespace

ValueSet::ValueSet(const Type& type, std::vector<Value> values)
    : values_(std::move(values)),
      isBytes_(type.physical() == Physical::Bytes),
      entries_(std::bit_ceil(values_.size() * 4 + 1)) {
  for (const Value& value : values_) {
    hasNull_ |= value.isNull();
    if (!value.isNull()) entries_[find(cellOf(value))] = {cellOf(value), true};
  }
}

size_t ValueSet::find(const StringRef& cell) const {
  const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(cell);
  for (size_t at = isBytes_ ? hashString(cell) : hashWord(hashWord(low + hashWord(high)));; ++at) {
    const size_t index = at & (entries_.size() - 1);
    const Entry& entry = entries_[index];
    if (!entry.isUsed) return index;
    if (isBytes_ ? entry.cell == cell : std::memcmp(&entry.cell, &cell, sizeof cell) == 0)
      return index;
  }
}

int64_t ValueSet::contains(StringRef cell, const ValueSet* set) {
  return set->entries_[set->find(cell)].isUsed ? 1 : 0;
}

}  // namespace hqlc

#include "functions/aggregates/value_set.h"

#include <bit>

namespace hqlc::functions {

uint32_t& ValueSet::slotOf(const StringRef& value) const {
  const size_t mask = size_t{4} * std::bit_floor(values_.size()) - 1;
  size_t slot = std::hash<std::string_view>()(value.view()) & mask;
  while (slots_[slot] != 0 && !(values_[slots_[slot] - 1] == value)) slot = (slot + 1) & mask;
  return slots_[slot];
}

uint32_t ValueSet::insertIndexed(const StringRef& value, Arena& arena) {
  uint32_t& slot = slotOf(value);
  if (slot != 0) return slot - 1;
  slot = values_.size() + 1;
  return append(value, arena);
}

uint32_t ValueSet::append(const StringRef& value, Arena& arena) {
  values_.push(value.isInline() ? value : StringRef(arena.copy(value.view())), arena);
  const uint32_t size = values_.size();
  if (size >= kFirstIndexed && std::has_single_bit(size)) {
    slots_ = reinterpret_cast<uint32_t*>(arena.allocate(size_t{4} * size * sizeof(uint32_t)));
    std::fill_n(slots_, size_t{4} * size, 0);
    for (uint32_t i = 0; i < size; ++i) slotOf(values_[i]) = i + 1;
  }
  return size - 1;
}

}  // namespace hqlc::functions

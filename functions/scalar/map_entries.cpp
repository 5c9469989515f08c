#include "functions/scalar/map_entries.h"

#include <algorithm>
#include <numeric>

#include "common/values/value.h"

namespace hqlc::functions {

void MapEntries::writeTo(NestedBuilder& builder, const Type& mapType) {
  const auto compareKeys = [&](uint32_t a, uint32_t b) {
    return compareValues(mapType.key(), entries_[a].key, entries_[b].key);
  };
  order_.resize(entries_.size());
  std::iota(order_.begin(), order_.end(), 0);
  std::sort(order_.begin(), order_.end(), [&](uint32_t a, uint32_t b) {
    const int order = compareKeys(a, b);
    return order != 0 ? order < 0 : a < b;
  });
  for (size_t i = order_.size(); i-- > 1;) {
    if (compareKeys(order_[i - 1], order_[i]) != 0) continue;
    entries_[order_[i - 1]].value = entries_[order_[i]].value;
    entries_[order_[i]].repeated = true;
  }
  for (const Entry& entry : entries_) {
    if (entry.repeated) continue;
    builder.add(entry.key, mapType.key());
    builder.add(entry.value, mapType.value());
  }
}

}  // namespace hqlc::functions

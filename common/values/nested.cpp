#include "common/values/nested.h"

#include <algorithm>

#include "common/diagnostic.h"

namespace hqlc {

const Type& memberType(const Type& type, const NestedView& value, uint32_t index) {
  static const Type kTag = TypeKind::Int;
  switch (type.kind()) {
    case TypeKind::Array: return type.element();
    case TypeKind::Map: return type.fields()[index % 2].type;
    case TypeKind::Union:
      return index == 0 ? kTag : type.fields()[value.at(0, kTag).as<int32_t>()].type;
    default: return type.fields()[index].type;
  }
}

Datum NestedBuilder::finish(Arena& arena) {
  const size_t header = 4 * (ends_.size() + 1);
  const size_t bytes = header + members_.size();
  if (bytes >= NestedView::kNullBit)
    fail("an array, map or struct is larger than the limit of 2 GB");
  auto* words = reinterpret_cast<uint32_t*>(arena.allocate(bytes));
  words[0] = size();
  std::copy(ends_.begin(), ends_.end(), words + 1);
  auto* blob = reinterpret_cast<char*>(words);
  members_.copy(blob + header, members_.size());
  clear();
  return Datum::ofBytes({blob, bytes});
}

}  // namespace hqlc

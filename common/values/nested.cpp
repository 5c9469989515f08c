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

void NestedBuilder::grow(size_t bytes) { members_.resize(used_ + std::max(bytes, used_ / 8 + 64)); }

Datum NestedBuilder::finish(Arena& arena) {
  const size_t header = 4 * (ends_.size() + 1);
  const size_t bytes = header + used_;
  if (bytes >= NestedView::kNullBit)
    fail("an array, map or struct is larger than the limit of 2 GB");
  auto* words = reinterpret_cast<uint32_t*>(arena.allocate(bytes));
  words[0] = size();
  auto* blob = reinterpret_cast<char*>(words);
  copyBytes(blob + 4, reinterpret_cast<const char*>(ends_.data()), header - 4);
  copyBytes(blob + header, members_.data(), used_);
  clear();
  return Datum::ofBytes({blob, bytes});
}

}  // namespace hqlc

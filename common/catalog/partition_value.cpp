#include "common/catalog/partition_value.h"

#include "common/catalog/records.h"
#include "common/values/text.h"

namespace hqlc {

Value partitionValue(const Type& type, const std::string& text) {
  if (text == kDefaultPartitionName && !type.isText()) return Value(type);
  return {type, parseText(type, text)};
}

}  // namespace hqlc

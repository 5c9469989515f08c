#pragma once

#include "runtime/batch.h"
#include "runtime/formats/orc/protobuf.h"

namespace hqlc::orc {

/// The values of one row group, hashed as other engines' readers expect.
class BloomFilter {
 public:
  BloomFilter(uint64_t rows, double falsePositives);

  /// Not NULL, and not of a nested type. A CHAR must be padded.
  void add(const Type& type, const Datum& value);
  /// Leaves the filter empty.
  ProtoWriter takeMessage();

 private:
  std::string bits_;
  uint32_t hashCount_;
};

}  // namespace hqlc::orc

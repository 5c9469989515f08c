#pragma once

#include <vector>

#include "common/values/value.h"

namespace hqlc {

/// The constants of a long IN list.
class ValueSet {
 public:
  ValueSet(const Type& type, std::vector<Value> values);

  bool hasNull() const { return hasNull_; }
  /// The cell is the value's physical form, widened with zeros, with one zero and one NaN.
  static int64_t contains(StringRef cell, const ValueSet* set);

 private:
  struct Entry {
    StringRef cell;
    bool isUsed = false;
  };

  size_t find(const StringRef& cell) const;

  std::vector<Value> values_;
  bool isBytes_;
  bool hasNull_ = false;
  std::vector<Entry> entries_;
};

}  // namespace hqlc

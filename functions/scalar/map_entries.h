#pragma once

#include <vector>

#include "common/values/nested.h"

namespace hqlc::functions {

/// Collects a map's entries. A repeated key keeps its first place and its last value.
class MapEntries {
 public:
  void clear() { entries_.clear(); }
  void add(const Datum& key, const Datum& value) { entries_.push_back({key, value}); }
  void writeTo(NestedBuilder& builder, const Type& mapType);

 private:
  struct Entry {
    Datum key;
    Datum value;
    bool repeated = false;
  };

  std::vector<Entry> entries_;
  std::vector<uint32_t> order_;
};

}  // namespace hqlc::functions

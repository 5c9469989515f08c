#pragma once

#include "functions/aggregates/aggregate.h"

namespace hqlc::functions {

/// Distinct byte strings in the order of their arrival, inside an aggregate's state.
class ValueSet {
 public:
  /// The value's place; a new one is copied into the arena and comes last.
  uint32_t insert(const StringRef& value, Arena& arena) {
    if (slots_ != nullptr) return insertIndexed(value, arena);
    for (uint32_t i = 0; i < values_.size(); ++i)
      if (values_[i] == value) return i;
    return append(value, arena);
  }
  const ArenaVector<StringRef>& values() const { return values_; }

 private:
  uint32_t append(const StringRef& value, Arena& arena);
  uint32_t insertIndexed(const StringRef& value, Arena& arena);
  uint32_t& slotOf(const StringRef& value) const;

  /// Most sets are this small, and are searched without an index.
  static constexpr uint32_t kFirstIndexed = 16;

  ArenaVector<StringRef> values_;
  /// Each holds a place plus one, or zero. Between a quarter and a half are in use.
  uint32_t* slots_ = nullptr;
};

}  // namespace hqlc::functions

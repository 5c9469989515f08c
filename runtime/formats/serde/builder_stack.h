#pragma once

#include <deque>

#include "common/values/nested.h"

namespace hqlc {

/// A builder for each level of nesting, kept from value to value for the sake of their buffers.
class BuilderStack {
 public:
  /// An empty builder; those of lower levels are untouched.
  NestedBuilder& at(size_t level) {
    if (level >= builders_.size()) builders_.resize(level + 1);
    builders_[level].clear();
    return builders_[level];
  }

 private:
  std::deque<NestedBuilder> builders_;
};

}  // namespace hqlc

#pragma once

#include <span>

#include "runtime/exec/sort_key.h"

namespace hqlc {

/// Takes values back out of what a SortKeyWriter wrote, a column at a time, so that a sort need not
/// store them twice.
class SortKeyReader {
 public:
  /// Whether `read` takes the type, and whether it then gives the very value: a key keeps neither
  /// the sign of a zero nor the bits of a NaN.
  static bool canRead(const Type& type) { return !type.isNested(); }
  static bool canRestore(const Type& type) { return canRead(type) && !type.isFloating(); }

  /// Each row starts with its key, as a StringRef.
  void start(std::span<const char* const> rows);
  /// The strings last as long as the rows, or until the next `start`.
  void read(const Type& type, SortOrder order, const VectorBuffer& column);

 private:
  std::vector<const char*> next_;
  Arena arena_;
};

}  // namespace hqlc

#pragma once

#include <cmath>
#include <optional>

#include "common/values/decimal.h"
#include "runtime/batch.h"
#include "runtime/formats/orc/protobuf.h"

namespace hqlc::orc {

/// What a file says of a column's values in a row group, in a stripe or in all.
class ColumnStatistics {
 public:
  /// For rows that are not NULL. CHAR values must be padded.
  void add(const Type& type, const Vector& vector, Selection rows);
  void addNull() { hasNull_ = true; }
  void merge(const ColumnStatistics& other);
  bool hasNull() const { return hasNull_; }
  ProtoWriter message(const Type& type) const;

 private:
  template <typename Cell>
  void addIntegers(const Cell* cells, Selection rows);
  template <typename Cell>
  void addReals(const Cell* cells, Selection rows);
  void addStrings(const StringRef* cells, Selection rows);
  void addToSum(__int128 part);
  ProtoWriter integerMessage(const Type& type) const;
  ProtoWriter decimalMessage(const Type& type) const;
  ProtoWriter realMessage() const;
  ProtoWriter stringMessage() const;

  uint64_t count_ = 0;
  bool hasNull_ = false;
  /// Of integers, decimals, dates and timestamps. For strings the sum is that of their lengths.
  __int128 least_ = powerOfTen(Type::kMaxPrecision);
  __int128 greatest_ = -powerOfTen(Type::kMaxPrecision);
  /// Nothing once it has overflowed.
  std::optional<__int128> sum_ = 0;
  double leastReal_ = INFINITY;
  double greatestReal_ = -INFINITY;
  double realSum_ = 0;
  std::string leastString_;
  std::string greatestString_;
};

/// A DECIMAL as statistics and Bloom filters have it.
std::string decimalText(Int128 unscaled, int scale);
int64_t millisecondsOf(Int128 timestamp);

}  // namespace hqlc::orc

#pragma once

#include <mutex>

#include "common/window_spec.h"
#include "runtime/exec/table_scan.h"

namespace hqlc {

/// How late a row's first key may sort if it is to pass a LIMIT. The sort tightens it as rows
/// arrive, and the scan beneath drops the rows and splits beyond it. Safe to use from any thread.
class CutOff {
 public:
  CutOff(Type type, SortOrder order) : type_(std::move(type)), order_(order) {}

  void tighten(const Datum& key);
  bool excludes(const Datum& key) const;
  /// Passes the rows whose only column is not excluded.
  std::unique_ptr<RowTest> test() const;

  /// The earliest key that a split can hold, by its statistics. Nothing if they do not say.
  std::optional<Value> earliestIn(const ColumnRange& range, bool mayHaveNulls) const;
  bool sortsAfter(const Datum& a, const Datum& b) const;

 private:
  class Test;

  std::shared_ptr<const Value> latest() const;

  Type type_;
  SortOrder order_;
  mutable std::mutex mutex_;
  /// Null until there have been enough rows.
  std::shared_ptr<const Value> latest_;
};

}  // namespace hqlc

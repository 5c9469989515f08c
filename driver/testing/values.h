#pragma once

#include "common/values/value.h"
#include "driver/testing/test_file.h"

// Gives written rows the types of their columns.
namespace hqlc::testing {

using Row = std::vector<Value>;

/// Stricter than CAST: text that the type could hold only by rounding or cutting it is refused, so
/// that a test says what it means. A missing cell is NULL.
Value valueOf(const Node* cell, const Type& type);

struct TypedRows {
  /// Indexes of the columns that the rows are about, with those of `partition` last.
  std::vector<size_t> columns;
  /// The values of those last columns.
  Row partition;
  /// A value for each of `columns`.
  std::vector<Row> rows;
};

TypedRows typeRows(const WrittenRows& written, const std::vector<Field>& columns);

/// A table's columns, then its partition keys.
std::vector<Field> fieldsOf(const Table& table);

}  // namespace hqlc::testing

#pragma once

#include "driver/testing/values.h"

namespace hqlc::testing {

struct QueryResult {
  std::vector<Field> columns;
  std::vector<Row> rows;
};

/// Empty if the result has the rows expected. Otherwise a line that counts the differences, and a
/// table of them: `-` for an expected row, `+` for an actual one, carets under cells that differ.
std::string diffRows(const WrittenRows& expected, const QueryResult& actual);

}  // namespace hqlc::testing

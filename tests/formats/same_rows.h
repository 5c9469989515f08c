#pragma once

#include <doctest/doctest.h>

#include "common/values/text.h"
#include "formats/table_fixture.h"

namespace hqlc::fixture {

inline void requireSameRows(const std::vector<Row>& actual, const std::vector<Row>& expected) {
  REQUIRE(actual.size() == expected.size());
  for (size_t row = 0; row < actual.size(); ++row) {
    for (size_t column = 0; column < expected[row].size(); ++column) {
      if (actual[row][column] == expected[row][column]) continue;
      FAIL("row " << row << ", column " << column << ": " << toText(actual[row][column])
                  << " should be " << toText(expected[row][column]));
    }
  }
}

}  // namespace hqlc::fixture

#pragma once

#include "driver/testing/values.h"
#include "runtime/warehouse/transaction.h"

namespace hqlc::testing {

/// Adds rows to a table in its own format, partitions and buckets. No query is compiled, so
/// defaults and constraints play no part: a column that is left out is NULL.
void insertGivenRows(Transaction& transaction, const TablePtr& table, const WrittenRows& written);

}  // namespace hqlc::testing

#pragma once

#include "common/catalog/records.h"
#include "frontend/ast/table.h"

namespace hqlc {

/// Whether the partition has every value that a PARTITION clause of plain literals gives. For the
/// statements whose partitions come from files, and so cannot be bound.
bool matchesClause(const Table& table, const Partition& partition,
                   const ast::PartitionSpec& clause);

}  // namespace hqlc

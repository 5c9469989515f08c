#pragma once

#include "analyzer/binder/bound_query.h"
#include "runtime/warehouse/transaction.h"

// Statements that write rows. The caller commits the transaction.
namespace hqlc {

/// Runs the optimised plan of one branch into the sink, from `begin` to `finish`.
using BranchRunner = std::function<void(size_t branch, BatchSink& sink)>;

/// INSERT, UPDATE, DELETE and MERGE. Every branch reads the tables as they were before the
/// statement. Branches with a ResultTarget are left to the caller. Gives the rows written.
uint64_t runWrite(Transaction& transaction, const BoundWrite& write, const BranchRunner& run);

/// CREATE TABLE AS, and the making and rebuilding of a materialized view: apply its PutTable
/// first. Branch 0 gives rows as for an INSERT OVERWRITE in which every partition key is dynamic.
uint64_t fillTable(Transaction& transaction, const Table& table, const BranchRunner& run);

}  // namespace hqlc

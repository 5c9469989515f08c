#pragma once

#include "analyzer/binder/bound_query.h"
#include "runtime/warehouse/transaction.h"

// Statements that write rows. The caller commits the transaction.
namespace hqlc {

/// Runs the optimised plan of one branch into the sink, from `begin` to `finish`.
using BranchRunner = std::function<void(size_t branch, BatchSink& sink)>;

/// INSERT, UPDATE, DELETE, MERGE, and the rows of a CTAS once its changes are applied. Every branch
/// reads the tables as they were before the statement. Branches with a ResultTarget are left to the
/// caller. Gives the rows written.
uint64_t runWrite(Transaction& transaction, const BoundWrite& write, const BranchRunner& run);

}  // namespace hqlc

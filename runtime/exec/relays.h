#pragma once

#include "common/kernel.h"
#include "common/values/value.h"
#include "runtime/exec/join_table.h"

// The operators that work on whole batches and need no generated code.
namespace hqlc {

/// A link of a pipeline. Any rows that it holds back go on at the end of their morsel.
class Relay : public BatchSink {
 public:
  BatchSink* next = nullptr;
};

/// What a LIMIT has yet to skip and to pass. Several pipelines may share it, one after another.
struct RowQuota {
  uint64_t toSkip = 0;
  uint64_t toPass = 0;
};

/// For one worker.
std::unique_ptr<Relay> makeLimit(std::vector<Type> columns, RowQuota& quota);

/// Takes the passed columns, then the arguments; gives the passed columns, then the function's.
std::unique_ptr<Relay> makeGenerator(std::vector<Type> passed, std::vector<Type> arguments,
                                     std::vector<Type> generated, bool outer,
                                     std::function<std::unique_ptr<TableKernel>()> makeKernel);

/// Adds a column with the address of the chain for the word in the first column.
std::unique_ptr<Relay> makeChainFinder(const JoinTable& table);

std::unique_ptr<BatchSource> constantRows(std::vector<Type> columns,
                                          std::vector<std::vector<Value>> rows);

}  // namespace hqlc

#pragma once

#include "analyzer/ddl/ddl_context.h"

// PARTITION clauses. Lint never knows which partitions exist, so for it none is ever missing.
namespace hqlc::ddl {

/// Has an entry for each of the table's keys; all are open if there is no clause.
PartialSpec bindPartialSpec(const ast::PartitionSpec& written, const Table& table,
                            const Context& context);
/// Refuses a clause that leaves a key open.
std::vector<std::string> bindWholeSpec(const ast::PartitionSpec& written, const Table& table,
                                       const Context& context);
/// The index of the key that the item names.
size_t requireKey(const ast::PartitionValue& item, const ast::PartitionSpec& written,
                  const Table& table);

/// Nothing if a key is open.
std::optional<std::vector<std::string>> wholeValues(const PartialSpec& spec);
std::vector<Partition> matchingPartitions(const Table& table, const PartialSpec& spec,
                                          const Catalog& catalog);
/// The same, refusing with error 10006 if there is none.
std::vector<Partition> requirePartitions(const ast::PartitionSpec& written, const Table& table,
                                         const PartialSpec& spec, const Context& context);
/// As Hive's messages show it: `{dt=2024-05-01, hr=null}`.
std::string describeSpec(const ast::PartitionSpec& written);

}  // namespace hqlc::ddl

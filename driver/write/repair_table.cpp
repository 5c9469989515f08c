#include <algorithm>

#include "common/catalog/partition_name.h"
#include "common/diagnostic.h"
#include "driver/write/partition_filter.h"
#include "driver/write/partition_folders.h"
#include "driver/write/table_commands.h"
#include "runtime/warehouse/warehouse_state.h"

namespace hqlc {
namespace {

void reportOddities(const Transaction& transaction, const std::vector<std::string>& oddities) {
  const std::string_view policy = transaction.session().settings.text("hive.msck.path.validation");
  for (const std::string& oddity : oddities) {
    if (policy == "skip" || policy == "ignore") {
      transaction.warehouse().state().warn("skipped: " + oddity);
      continue;
    }
    throw Error({.phase = Phase::Execution,
                 .message = oddity,
                 .help = "set hive.msck.path.validation=skip to pass over it"});
  }
}

void keepNamed(std::vector<Partition>& partitions, const Table& table,
               const std::vector<ast::PartitionSpec>& clauses) {
  if (clauses.empty()) return;
  std::erase_if(partitions, [&](const Partition& partition) {
    return std::none_of(clauses.begin(), clauses.end(), [&](const ast::PartitionSpec& clause) {
      return matchesClause(table, partition, clause);
    });
  });
}

}  // namespace

std::vector<std::string> repairTable(Transaction& transaction, const BoundRepair& repair,
                                     const ast::Msck& syntax) {
  const Table& table = *repair.table;
  PartitionDifferences found = comparePartitionFolders(transaction.warehouse(), table);
  reportOddities(transaction, found.oddities);
  keepNamed(found.unknown, table, syntax.partitions);
  keepNamed(found.missing, table, syntax.partitions);

  const auto nameOf = [&](const Partition& partition) {
    return table.name + ":" + partitionName(table.partitionKeys, partition.values);
  };
  std::vector<std::string> lines;
  const auto list = [&](std::string line, const std::vector<Partition>& partitions) {
    for (const Partition& partition : partitions) line += "\t" + nameOf(partition);
    if (!partitions.empty()) lines.push_back(std::move(line));
  };
  list("Partitions not in metastore:", found.unknown);
  list("Partitions missing from filesystem:", found.missing);
  if (!syntax.repair) return lines;

  if (syntax.mode != ast::Msck::Mode::Add) {
    for (const Partition& partition : found.missing) {
      transaction.apply(DropPartition{repair.table, partition.values});
      lines.push_back("Repair: Dropped partition from metastore " + table.database + "." +
                      nameOf(partition));
    }
  }
  if (syntax.mode != ast::Msck::Mode::Drop) {
    for (const Partition& partition : found.unknown) {
      transaction.apply(PutPartition{repair.table, partition});
      lines.push_back("Repair: Added partition to metastore " + nameOf(partition));
    }
  }
  return lines;
}

}  // namespace hqlc

#pragma once

#include "runtime/warehouse/warehouse.h"

namespace hqlc {

/// How a table's partitions and the folders below it differ.
struct PartitionDifferences {
  /// Folders that are named as partitions but are none, with their values and locations.
  std::vector<Partition> unknown;
  /// Partitions whose folders are gone.
  std::vector<Partition> missing;
  /// What lies among the folders and can be no partition, in words.
  std::vector<std::string> oddities;
};

PartitionDifferences comparePartitionFolders(const Warehouse& warehouse, const Table& table);

}  // namespace hqlc

#pragma once

#include "common/catalog/records.h"

// The file _metadata of an export, in Hive's format: JSON that holds the metastore's Thrift
// records, each as a string of Thrift's own JSON.
namespace hqlc {

struct ExportedTable {
  Table table;
  std::vector<Partition> partitions;
};

std::string encodeExportMetadata(const ExportedTable& exported);
/// Gives no locations. `path` is for errors.
ExportedTable decodeExportMetadata(const std::string& text, std::string_view path);

}  // namespace hqlc

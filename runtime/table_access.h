#pragma once

#include "common/catalog/records.h"
#include "runtime/formats/file_format.h"

namespace hqlc {

/// What running a query needs from the warehouse. Called from the statement's thread only.
class TableAccess {
 public:
  virtual ~TableAccess() = default;
  /// In name order.
  virtual std::vector<Partition> partitions(const Table& table) = 0;
  /// The data files of the table or of one of its partitions, in name order, empty ones included.
  virtual std::vector<FileInfo> files(const Table& table, const Storage& storage) = 0;
  virtual FileLayout layout(const Table& table, const Storage& storage) = 0;
  /// A folder private to the user, for spill files.
  virtual std::string scratchFolder() = 0;
};

}  // namespace hqlc

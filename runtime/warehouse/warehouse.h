#pragma once

#include <functional>
#include <memory>

#include "common/catalog/catalog.h"
#include "common/session.h"
#include "runtime/table_access.h"
#include "runtime/warehouse/locations.h"

namespace hqlc {

class FileSystem;
struct WarehouseState;

struct WarehouseOptions {
  /// Made on the first write.
  std::string path = "warehouse";
  /// URI prefixes and the local folders that stand for them.
  Properties mounts;
  OutsidePaths outsidePaths = OutsidePaths::Followed;
  /// Tells the user of something odd that is not an error. Called from any thread.
  std::function<void(std::string message)> warn = [](const std::string&) {};
  /// Tests put their own in place of the machine's.
  FileSystem* fileSystem = nullptr;
};

/// One connection's view of a warehouse, with its temporary tables, functions and macros, which
/// end with it. For one thread at a time. Nothing is opened before a name is looked up.
class Warehouse {
 public:
  /// The session must outlive it.
  Warehouse(WarehouseOptions options, const Session& session);
  ~Warehouse();

  /// Use these two inside a ReadScope or a Transaction. Records come with qualified locations.
  const Catalog& catalog() const;
  TableAccess& tables() const;

  const Locations& locations() const;
  /// What ANALYZE ... FOR COLUMNS found, under the headings of DESCRIBE FORMATTED: min, max,
  /// num_nulls, distinct_count, avg_col_len, max_col_len, num_trues, num_falses. Empty if nothing.
  Properties columnStatistics(const Table& table, const std::vector<std::string>& partition,
                              std::string_view column) const;

  FileSystem& fileSystem() const;
  /// For the code in this folder.
  WarehouseState& state() const { return *state_; }

 private:
  std::unique_ptr<WarehouseState> state_;
};

/// While it lives, the catalog and the tables' files are one whole version: other connections may
/// stage writes, but wait to move files. It costs nothing until a name is looked up, and nothing
/// inside another scope or a Transaction. Hold none across a shell escape.
class ReadScope {
 public:
  explicit ReadScope(const Warehouse& warehouse);
  ~ReadScope();
  ReadScope(const ReadScope&) = delete;
  ReadScope& operator=(const ReadScope&) = delete;

 private:
  WarehouseState& state_;
  bool isOutermost_;
};

}  // namespace hqlc

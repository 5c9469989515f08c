#pragma once

#include <map>

#include "analyzer/plan/plan.h"
#include "codegen/pipeline/routine.h"
#include "runtime/exec/table_scan.h"
#include "runtime/table_access.h"

namespace hqlc {

/// Whether the filter uses partition keys alone, so that no file need be read to apply it.
bool prunesPartitions(const Scan& scan, const ExprPtr& filter);

/// The files that a statement's scans read. Each is listed and opened once, when first needed.
class TableFiles {
 public:
  using PartitionTest = std::function<bool(const std::vector<Value>& values)>;

  TableFiles(TableAccess& tables, CompileContext& compile);
  ~TableFiles();

  /// The files that are not empty, in the partitions that the scan's filters and the test leave.
  std::vector<ScanFile> open(const Scan& scan, const PartitionTest& test = nullptr);
  /// From footers and sizes; reads nothing.
  static double roughRowCount(const std::vector<ScanFile>& files);

 private:
  struct Part;
  struct OpenTable;

  OpenTable& tableOf(const Scan& scan);
  std::vector<Part*> prune(const Scan& scan, OpenTable& table);
  void list(const Table& table, OpenTable& open, Part& part);

  TableAccess& tables_;
  CompileContext& compile_;
  std::map<std::string, std::unique_ptr<OpenTable>> open_;
};

}  // namespace hqlc

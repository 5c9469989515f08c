#include "codegen/tables/table_files.h"

#include <algorithm>
#include <utility>

#include <cmath>

#include "codegen/pipeline/stage.h"
#include "common/catalog/columns.h"
#include "common/catalog/partition_value.h"
#include "common/catalog/storage_formats.h"
#include "common/diagnostic.h"

namespace hqlc {
namespace {

bool readsAlike(const Storage& a, const Storage& b) {
  return haveSameFormat(a, b) && haveSameColumns(a.columns, b.columns);
}

}  // namespace

/// A partition, or the whole of a table that has none.
struct TableFiles::Part {
  Storage storage;
  std::vector<Value> values;
  const FileFormat* format = nullptr;
  std::optional<std::vector<FileInfo>> files;
  std::vector<std::unique_ptr<DataFile>> opened;
};

struct TableFiles::OpenTable {
  std::vector<std::pair<const Storage*, std::unique_ptr<FileFormat>>> formats;
  std::vector<Part> parts;
};

struct TableFiles::Chosen {
  Part* part;
  size_t index;
  uint64_t begin = 0;
  uint64_t end = UINT64_MAX;
  /// The leading part of the file that a sample takes.
  double sampled = 1;

  const FileInfo& info() const { return (*part->files)[index]; }
  std::unique_ptr<DataFile>& opened() const { return part->opened[index]; }
};

bool prunesPartitions(const Scan& scan, const ExprPtr& filter) {
  return scan.table->isPartitioned() && !anyExpr(*filter, [&](const Expr& expr) {
           return expr.kind == ExprKind::Column &&
                  std::none_of(scan.columns.begin(), scan.columns.end(),
                               [&](const ScanColumn& column) {
                                 return column.id == expr.column &&
                                        column.source == ScanColumn::Source::PartitionKey;
                               });
         });
}

TableFiles::TableFiles(TableAccess& tables, CompileContext& compile)
    : tables_(tables), compile_(compile) {}

TableFiles::~TableFiles() = default;

TableFiles::OpenTable& TableFiles::tableOf(const Scan& scan) {
  const Table& table = *scan.table;
  std::unique_ptr<OpenTable>& open = open_[{table.qualifiedName(), table.properties}];
  if (open) return *open;
  open = std::make_unique<OpenTable>();
  if (!table.isPartitioned()) {
    open->parts.push_back({table.storage});
    return *open;
  }
  for (Partition& partition : tables_.partitions(table)) {
    Part& part = open->parts.emplace_back(std::move(partition.storage));
    for (size_t key = 0; key < table.partitionKeys.size(); ++key) {
      part.values.push_back(partitionValue(table.partitionKeys[key].type, partition.values[key]));
    }
  }
  return *open;
}

std::vector<TableFiles::Part*> TableFiles::prune(const Scan& scan, OpenTable& table) {
  std::vector<ExprPtr> filters = scan.filters;
  std::erase_if(filters, [&](const ExprPtr& filter) { return !prunesPartitions(scan, filter); });
  std::vector<Part*> kept;
  if (filters.empty()) {
    for (Part& part : table.parts) kept.push_back(&part);
    return kept;
  }
  std::vector<ColumnId> ids;
  std::vector<Type> types;
  std::vector<std::vector<Value>> rows(table.parts.size());
  for (const ScanColumn& column : scan.columns) {
    if (column.source != ScanColumn::Source::PartitionKey) continue;
    ids.push_back(column.id);
    types.push_back(scan.table->partitionKeys[column.index].type);
    for (size_t row = 0; row < rows.size(); ++row)
      rows[row].push_back(table.parts[row].values[column.index]);
  }
  const std::unique_ptr<RowTest> test = compileTest(makeAnd(filters), ids, compile_);
  const std::unique_ptr<BatchSource> source = constantRows(std::move(types), std::move(rows));
  const auto cursor = source->cursor();
  cursor->start(0);
  std::vector<uint32_t> passed(kBatchRows);
  for (size_t first = 0; const Batch* batch = cursor->next(); first += batch->rows) {
    const uint32_t count = test->select(0, *batch, Selection::all(batch->rows), passed.data());
    for (const uint32_t row : Selection{passed.data(), count})
      kept.push_back(&table.parts[first + row]);
  }
  return kept;
}

void TableFiles::list(const Table& table, OpenTable& open, Part& part) {
  if (part.files) return;
  part.files = tables_.files(table, part.storage);
  part.opened.resize(part.files->size());
  if (part.files->empty()) return;
  const auto alike = std::find_if(open.formats.begin(), open.formats.end(), [&](const auto& each) {
    return readsAlike(*each.first, part.storage);
  });
  part.format = (alike != open.formats.end()
                     ? *alike
                     : open.formats.emplace_back(
                           &part.storage, makeFileFormat(tables_.layout(table, part.storage))))
                    .second.get();
}

std::vector<TableFiles::Chosen> TableFiles::choose(const Scan& scan, const PartitionTest& test) {
  OpenTable& table = tableOf(scan);
  std::vector<Chosen> chosen;
  for (Part* part : prune(scan, table)) {
    // Which blocks a sample takes must not depend on what a join has found.
    if (test && !scan.samplesBlocks() && !test(part->values)) continue;
    list(*scan.table, table, *part);
    // Files stand for buckets only if there is one for each; the sample's filter does the rest.
    const bool isFilePerBucket = std::cmp_equal(part->files->size(), part->storage.bucketCount);
    for (size_t index = 0; index < part->files->size(); ++index) {
      if (isFilePerBucket && index % scan.fileModulus != scan.fileRemainder) continue;
      if ((*part->files)[index].size != 0) chosen.push_back({part, index});
    }
  }
  if (scan.samplesBlocks()) keepSampledBlocks(scan, chosen);
  return chosen;
}

/// Hive samples by size in whole blocks of HDFS, so a small table gives more than was asked for.
void TableFiles::keepSampledBlocks(const Scan& scan, std::vector<Chosen>& files) {
  constexpr double kBlockBytes = 128 << 20;
  double total = 0;
  for (const Chosen& file : files) total += static_cast<double>(file.info().size);
  double wanted = std::max(
      1.0, std::min(total * scan.samplePercent / 100, static_cast<double>(scan.sampleBytes)));
  size_t kept = 0;
  for (; kept < files.size() && wanted > 0; ++kept) {
    const auto size = static_cast<double>(files[kept].info().size);
    files[kept].sampled = std::min(1.0, std::ceil(wanted / kBlockBytes) * kBlockBytes / size);
    wanted -= size;
  }
  files.resize(kept);
}

/// The test may differ from share to share, so it must not move their borders.
std::vector<TableFiles::Chosen> TableFiles::chooseShare(const Scan& scan,
                                                        const PartitionTest& test) {
  const auto [index, count] = share_;
  const Int128 total = bytesOf(scan);
  const auto begin = static_cast<uint64_t>(total * index / count);
  const auto end = static_cast<uint64_t>(total * (index + 1) / count);
  std::vector<Chosen> chosen;
  uint64_t next = 0;
  for (const Chosen& file : choose(scan, nullptr)) {
    const uint64_t start = std::exchange(next, next + file.info().size);
    if (start < end && begin < next && (!test || test(file.part->values)))
      chosen.push_back(
          {file.part, file.index, std::max(begin, start) - start, end - start, file.sampled});
  }
  return chosen;
}

uint64_t TableFiles::bytesOf(const Scan& scan) {
  uint64_t bytes = 0;
  for (const Chosen& file : choose(scan, nullptr)) bytes += file.info().size;
  return bytes;
}

std::vector<ScanFile> TableFiles::open(const Scan& scan, const PartitionTest& test) {
  const std::vector<Chosen> chosen =
      share_.second == 1 ? choose(scan, test) : chooseShare(scan, test);
  std::vector<Chosen> unopened = chosen;
  std::erase_if(unopened, [](const Chosen& file) { return file.opened() != nullptr; });
  constexpr size_t kFilesWorthSharing = 8;
  parallelFor(
      unopened.size(),
      [&](size_t, size_t at) {
        const Chosen& file = unopened[at];
        file.opened() = file.part->format->open(file.info());
      },
      unopened.size() < kFilesWorthSharing ? 1 : workerCount());
  std::vector<ScanFile> files;
  files.reserve(chosen.size());
  for (const Chosen& file : chosen) {
    const double splits = file.sampled * static_cast<double>(file.opened()->splitCount());
    files.push_back({&file.info(), file.part->format, file.opened().get(), &file.part->values,
                     file.begin, file.end, static_cast<size_t>(std::ceil(splits))});
  }

  return files;
}

void TableFiles::checkPartitionCount(const Scan& scan) {
  if (scan.mostPartitions == UINT64_MAX) return;
  const size_t count = prune(scan, tableOf(scan)).size();
  if (count <= scan.mostPartitions) return;
  reject(0,
         "the query reads {} partitions of '{}', but hive.metastore.limit.partition.request is {}",
         count, scan.table->name, scan.mostPartitions);
}

double TableFiles::roughRowCount(const std::vector<ScanFile>& files) {
  constexpr uint64_t kBytesPerRow = 64;
  double rows = 0;
  for (const ScanFile& file : files) {
    rows += static_cast<double>(file.data->rowCount().value_or(file.info->size / kBytesPerRow + 1));
  }
  return rows;
}

}  // namespace hqlc

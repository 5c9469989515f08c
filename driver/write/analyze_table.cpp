#include <cmath>
#include <set>

#include "common/values/text.h"
#include "common/values/utf8.h"
#include "driver/write/read_rows.h"
#include "driver/write/table_commands.h"
#include "driver/write/table_part.h"
#include "runtime/scheduler.h"
#include "runtime/warehouse/statistics.h"

namespace hqlc {
namespace {

/// Counts distinct values from their smallest hashes: exactly up to kKept, then within about 1%.
class DistinctCounter {
 public:
  void add(std::string_view bytes) {
    const uint64_t hash = std::hash<std::string_view>()(bytes);
    if (smallest_.size() == kKept && hash >= *smallest_.rbegin()) return;
    smallest_.insert(hash);
    if (smallest_.size() > kKept) smallest_.erase(std::prev(smallest_.end()));
  }

  uint64_t count() const {
    if (smallest_.size() < kKept) return smallest_.size();
    return std::llround((kKept - 1) / std::ldexp(static_cast<double>(*smallest_.rbegin()), -64));
  }

 private:
  static constexpr size_t kKept = 16384;
  std::set<uint64_t> smallest_;
};

class ColumnAnalysis {
 public:
  explicit ColumnAnalysis(const Type& type) : type_(type), minimum_(type), maximum_(type) {}

  void add(const Datum& datum) {
    ++rows_;
    if (datum.isNull) {
      ++nulls_;
    } else if (type_.is(TypeKind::Boolean)) {
      trues_ += datum.as<bool>() ? 1 : 0;
    } else if (type_.physical() == Physical::Bytes) {
      const size_t length = type_.isText() ? countCharacters(datum.bytes()) : datum.bytes().size();
      totalLength_ += length;
      longest_ = std::max(longest_, length);
      distinct_.add(datum.bytes());
    } else {
      if (minimum_.isNull() || isLess(datum, minimum_.datum())) minimum_ = {type_, datum};
      if (maximum_.isNull() || isLess(maximum_.datum(), datum)) maximum_ = {type_, datum};
      distinct_.add({reinterpret_cast<const char*>(&datum.storage), type_.width()});
    }
  }

  Properties statistics() const {
    Properties found{{"num_nulls", std::to_string(nulls_)}};
    if (type_.is(TypeKind::Boolean)) {
      found["num_trues"] = std::to_string(trues_);
      found["num_falses"] = std::to_string(rows_ - nulls_ - trues_);
      return found;
    }
    if (!type_.is(TypeKind::Binary)) found["distinct_count"] = std::to_string(distinct_.count());
    if (type_.physical() == Physical::Bytes) {
      // Hive averages over all rows, the NULLs too.
      const double average = static_cast<double>(totalLength_) / std::max<double>(rows_, 1);
      found["avg_col_len"] = toText(Value::ofDouble(average));
      found["max_col_len"] = std::to_string(longest_);
    } else {
      found["min"] = minimum_.isNull() ? "" : toText(minimum_);
      found["max"] = maximum_.isNull() ? "" : toText(maximum_);
    }
    return found;
  }

 private:
  bool isLess(const Datum& a, const Datum& b) const { return compareValues(type_, a, b) < 0; }

  Type type_;
  uint64_t rows_ = 0;
  uint64_t nulls_ = 0;
  uint64_t trues_ = 0;
  uint64_t totalLength_ = 0;
  size_t longest_ = 0;
  Value minimum_;
  Value maximum_;
  DistinctCounter distinct_;
};

uint64_t countAllRows(const FileFormat& format, const std::vector<FileInfo>& files) {
  std::atomic<uint64_t> rows = 0;
  parallelFor(files.size(), [&](size_t, size_t index) { rows += countRows(format, files[index]); });
  return rows;
}

/// Null if one of the files does not record its own count.
std::optional<uint64_t> recordedRows(const FileFormat& format, const std::vector<FileInfo>& files) {
  uint64_t rows = 0;
  for (const FileInfo& file : files) {
    const std::optional<uint64_t> own = file.size == 0 ? 0 : format.open(file)->rowCount();
    if (!own) return std::nullopt;
    rows += *own;
  }
  return rows;
}

struct Measurement {
  uint64_t rows = 0;
  /// One for each wanted column.
  std::vector<ColumnAnalysis> analyses;
};

Measurement measure(const FileFormat& format, const std::vector<FileInfo>& files,
                    const std::vector<Column>& columns, const std::vector<size_t>& wanted) {
  Measurement result;
  for (const size_t column : wanted) result.analyses.emplace_back(columns[column].type);
  for (const FileInfo& file : files) {
    readRows(format, columns, wanted, file, [&](const Batch& batch) {
      result.rows += batch.rows;
      parallelFor(wanted.size(), [&](size_t, size_t index) {
        const size_t width = columns[wanted[index]].type.width();
        for (uint32_t row = 0; row < batch.rows; ++row) {
          result.analyses[index].add(batch.columns[wanted[index]].at(row, width));
        }
      });
    });
  }
  return result;
}

/// Stores the columns' statistics, and gives the number of rows.
uint64_t analyzeColumns(Transaction& transaction, const TablePart& part, const FileFormat& format,
                        const std::vector<size_t>& wanted) {
  const std::vector<Column>& columns = part.table().columns();
  const Measurement measured = measure(format, part.files(), columns, wanted);
  for (size_t index = 0; index < wanted.size(); ++index) {
    transaction.putColumnStatistics(part.table(), part.values(), columns[wanted[index]].name,
                                    measured.analyses[index].statistics());
  }
  return measured.rows;
}

}  // namespace

Properties measureColumn(TableAccess& tables, const Table& table, const Storage& storage,
                         size_t column) {
  const auto format = makeFileFormat(tables.layout(table, storage));
  return measure(*format, tables.files(table, storage), table.columns(), {column})
      .analyses[0]
      .statistics();
}

void analyzeTable(Transaction& transaction, const BoundAnalyze& analyze) {
  // A reader takes each column once, though the statement may name it twice.
  const std::set<size_t> distinct(analyze.columns.begin(), analyze.columns.end());
  const std::vector<size_t> wanted(distinct.begin(), distinct.end());
  for (TablePart& part : partsOf(transaction, analyze.table, analyze.partitions)) {
    const auto format =
        makeFileFormat(transaction.warehouse().tables().layout(part.table(), part.storage()));
    const std::vector<FileInfo> files = part.files();
    Properties& properties = part.properties();
    const std::optional<uint64_t> before = accurateRowCount(properties);
    std::optional<uint64_t> rows = !wanted.empty()
                                       ? analyzeColumns(transaction, part, *format, wanted)
                                   : analyze.noScan ? recordedRows(*format, files)
                                                    : countAllRows(*format, files);
    if (!rows && matchesRecordedFiles(properties, files)) rows = before;

    std::vector<std::string> analyzed;
    if (rows == before) analyzed = analyzedColumns(properties);
    for (const size_t column : wanted) analyzed.push_back(part.table().columns()[column].name);
    recordContents(properties, part.storage(), files, rows);
    markColumnsAnalyzed(properties, analyzed);
    part.save();
  }
}

}  // namespace hqlc

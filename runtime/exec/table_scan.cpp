#include "runtime/exec/table_scan.h"

#include <algorithm>
#include <atomic>

#include "common/values/nested.h"
#include "runtime/exec/code_combiner.h"
#include "runtime/exec/cut_off.h"
#include "runtime/exec/scan_morsels.h"
#include "runtime/scheduler.h"

namespace hqlc {
namespace {

using Source = ScanSpec::Column::Source;

class KeyTest : public RowTest {
 public:
  KeyTest(const KeySet& keys, size_t width) : keys_(keys), width_(width) {}

  uint32_t select(size_t /*worker*/, const Batch& columns, Selection rows,
                  uint32_t* kept) override {
    return keys_.select(columns.columns[0], width_, rows, kept);
  }

 private:
  const KeySet& keys_;
  size_t width_;
};

/// Copies the selected values, looking codes up, to their own rows or `packed` to the front.
Vector copyValues(const ColumnData& column, Selection rows, bool packed,
                  const VectorBuffer& buffer) {
  const uint8_t* nulls = column.vector.nulls;
  withCellOf(buffer.width(), [&, rows]<typename Cell>(Cell) {
    Cell* out = buffer.data<Cell>();
    if (column.dictionary == nullptr) {
      const Cell* values = column.vector.as<Cell>();
      for (const uint32_t row : rows) *out++ = values[row];
      return;
    }
    const auto* codes = column.vector.as<uint32_t>();
    const auto* values = static_cast<const Cell*>(column.dictionary->values);
    if (column.dictionary->size == 0) return;
    if (nulls != kNoNulls) {
      for (uint32_t i = 0; i < rows.count; ++i) {
        const uint32_t row = rows.rows[i];
        out[packed ? i : row] = values[codes[row] & (nulls[row] - 1U)];
      }
    } else if (rows.isPrefix()) {
      for (uint32_t row = 0; row < rows.count; ++row) out[row] = values[codes[row]];
    } else if (packed) {
      for (const uint32_t row : rows) *out++ = values[codes[row]];
    } else {
      for (const uint32_t row : rows) out[row] = values[codes[row]];
    }
  });
  if (nulls == kNoNulls || !packed || rows.isPrefix()) return {buffer.data<char>(), nulls};
  uint8_t* out = buffer.nulls();
  for (const uint32_t row : rows) *out++ = nulls[row];
  return buffer.vector();
}

void copyField(Vector structs, const ScanSpec::Column& field, Selection rows,
               const VectorBuffer& buffer) {
  const Physical physical = field.type.physical();
  for (const uint32_t row : rows) {
    Datum value = structs.at(row, sizeof(StringRef));
    for (size_t depth = 0; depth < field.path.size() && !value.isNull; ++depth) {
      const NestedView members(value);
      const uint32_t place = field.path[depth];
      value = place >= members.size()
                  ? Datum()
                  : members.at(place, depth + 1 < field.path.size() ? Physical::Bytes : physical);
    }
    buffer.set(row, value);
  }
}

/// A filter on one worker: what it has seen of the data, and its verdicts on a dictionary.
struct FilterRun {
  const ScanSpec::Filter* filter;
  double rowsIn = 0;
  double rowsOut = 0;
  /// Relative to a test of an integer.
  double cost = 1;
  std::optional<uint64_t> dictionary;
  std::vector<uint8_t> verdicts;
  std::optional<uint8_t> verdictOnNull;
  /// Batches for which an optional filter that removed little is left out.
  int pause = 0;

  double passRate() const { return (rowsOut + 1) / (rowsIn + 2); }
  double rank() const { return cost / (1.001 - passRate()); }
};

class TableScan : public BatchSource {
 public:
  explicit TableScan(ScanSpec spec)
      : spec_(std::move(spec)), morsels_(cutMorsels(spec_, workerCount())) {
    request_.ranges = spec_.ranges;
    for (const ScanSpec::Column& column : spec_.columns) {
      if (column.source != Source::Data) continue;
      request_.columns.push_back(column.index);
      if (!column.fields.empty()) request_.fields[column.index] = column.fields;
    }
  }

  size_t morselCount() const override { return morsels_.size(); }
  double rowCount() const override { return spec_.estimatedRows; }
  std::unique_ptr<Cursor> cursor() override { return std::make_unique<ScanCursor>(*this); }

 private:
  class ScanCursor : public Cursor {
   public:
    explicit ScanCursor(TableScan& scan)
        : scan_(scan), spec_(scan.spec_), worker_(scan.cursors_++), columns_(spec_.columns.size()) {
      for (const ScanSpec::Filter& filter : spec_.filters) filters_.push_back({&filter});
      std::vector<Type> combined;
      for (const size_t column : spec_.combined) combined.push_back(spec_.columns[column].type);
      if (!combined.empty()) combiner_.emplace(combined);
      batch_.columns.resize(spec_.outputs + (combiner_ ? 1 : 0));
    }

    void start(size_t morsel) override {
      rowsLeft_ = 0;
      const std::optional<Value>& earliest = scan_.morsels_[morsel].earliest;
      if (earliest && spec_.cutOff->excludes(earliest->datum())) return;
      const ScanFile* previous = morsel_.file;
      morsel_ = scan_.morsels_[morsel];
      if (previous == nullptr || previous->format != morsel_.file->format) {
        reader_ = morsel_.file->format->reader(scan_.request_);
        for (FilterRun& filter : filters_) filter.dictionary.reset();
      }
      if (previous != morsel_.file) {
        fileUri_ = "file://" + morsel_.file->info->path;
        for (ColumnState& column : columns_) column.constantRows = 0;
      }
      reader_->start(*morsel_.file->data, morsel_.split);
      if (morsel_.rows) reader_->narrow(morsel_.rows->first, morsel_.rows->second);
      if (combiner_) {
        combiner_->forgetDictionaries();
        if (previous != nullptr && previous->partitionValues != morsel_.file->partitionValues)
          combiner_->renumber();
      }
      rowsLeft_ = spec_.rowsPerFile.value_or(UINT64_MAX);
    }

    const Batch* next() override {
      while (nextBatch()) {
        Selection rows = Selection::all(rows_);
        for (FilterRun& filter : filters_) {
          if (rows.count != 0) rows = apply(filter, rows);
        }
        if (++batches_ == 2 || batches_ % 16 == 0) reorderFilters();
        if (rows.count == 0) continue;
        for (size_t column = 0; column < spec_.outputs; ++column) {
          batch_.columns[column] = packed(column, rows);
        }
        if (combiner_) batch_.columns.back() = combinedCodes(rows);
        batch_.rows = rows.count;
        return &batch_;
      }
      return nullptr;
    }

   private:
    struct ColumnState {
      std::optional<ColumnData> data;
      std::optional<VectorBuffer> decoded;
      std::optional<VectorBuffer> output;
      /// How many rows of `decoded` hold the file's name or partition value.
      uint32_t constantRows = 0;
    };

    bool nextBatch() {
      checkCancelled();
      if (rowsLeft_ == 0) return false;
      while ((rows_ = reader_->nextBatch()) == 0) {
        if (++morsel_.split >= morsel_.endSplit) return false;
        reader_->start(*morsel_.file->data, morsel_.split);
      }
      rows_ = std::min<uint64_t>(rows_, rowsLeft_);
      rowsLeft_ -= rows_;
      for (ColumnState& column : columns_) column.data.reset();
      return true;
    }

    const VectorBuffer& room(std::optional<VectorBuffer>& buffer, size_t column) const {
      return buffer ? *buffer : buffer.emplace(spec_.columns[column].type.width());
    }

    ColumnData& read(size_t column, Selection rows) {
      ColumnState& state = columns_[column];
      if (state.data) return *state.data;
      const ScanSpec::Column& spec = spec_.columns[column];
      if (spec.source == Source::Data) return state.data.emplace(reader_->read(spec.index, rows));
      if (spec.source == Source::Field) return state.data.emplace(readField(column, rows));
      const VectorBuffer& buffer = room(state.decoded, column);
      if (spec.source == Source::RowOffset) {
        for (const uint32_t row : rows) buffer.data<int64_t>()[row] = reader_->rowOffset(row);
        return state.data.emplace(buffer.vector());
      }
      const Datum value = spec.source == Source::FileName
                              ? Datum::ofBytes(fileUri_)
                              : (*morsel_.file->partitionValues)[spec.index].datum();
      for (; state.constantRows < rows_; ++state.constantRows)
        buffer.set(state.constantRows, value);
      return state.data.emplace(
          Vector{buffer.data<char>(), value.isNull ? buffer.nulls() : kNoNulls});
    }

    ColumnData readField(size_t column, Selection rows) {
      const ScanSpec::Column& spec = spec_.columns[column];
      if (const auto apart = reader_->readField(spec.index, spec.path, rows)) return *apart;
      const VectorBuffer& buffer = room(columns_[column].decoded, column);
      copyField(decoded(spec.whole, rows), spec, rows, buffer);
      return {buffer.vector()};
    }

    Vector decoded(size_t column, Selection rows) {
      ColumnData& data = read(column, rows);
      if (data.dictionary != nullptr)
        data = {copyValues(data, rows, false, room(columns_[column].decoded, column))};
      return data.vector;
    }

    Vector packed(size_t column, Selection rows) {
      const ColumnData& data = read(column, rows);
      if (columns_[column].constantRows != 0 || (data.dictionary == nullptr && rows.isPrefix()))
        return data.vector;
      return copyValues(data, rows, true, room(columns_[column].output, column));
    }

    Vector combinedCodes(Selection rows) {
      std::vector<const ColumnData*> columns;
      for (const size_t column : spec_.combined) columns.push_back(&read(column, rows));
      return combiner_->combine(columns, rows);
    }

    Selection apply(FilterRun& run, Selection rows) {
      if (run.pause > 0) {
        --run.pause;
        return rows;
      }
      const std::vector<size_t>& columns = run.filter->columns;
      const ColumnData* only = columns.size() == 1 ? &read(columns[0], rows) : nullptr;
      uint32_t count = 0;
      if (only != nullptr && hasVerdicts(run, *only, rows)) {
        count = selectByCode(run, only->vector, rows);
        run.cost = 1;
      } else {
        arguments_.columns.clear();
        run.cost = 0.1;
        for (const size_t column : columns) {
          arguments_.columns.push_back(decoded(column, rows));
          run.cost += spec_.columns[column].type.physical() == Physical::Bytes ? 4 : 1;
        }
        arguments_.rows = rows_;
        count = run.filter->test->select(worker_, arguments_, rows, kept_.as<uint32_t>());
      }
      run.rowsIn += rows.count;
      run.rowsOut += count;
      return {kept_.as<uint32_t>(), count};
    }

    /// Tests each entry of the column's dictionary, unless there are too few rows to repay that.
    bool hasVerdicts(FilterRun& run, const ColumnData& column, Selection rows) {
      const Dictionary* dictionary = column.dictionary;
      if (dictionary == nullptr) return false;
      if (run.dictionary == dictionary->id) return true;
      if (dictionary->size > rows.count * 16) return false;
      const size_t width = spec_.columns[run.filter->columns[0]].type.width();
      run.verdicts.assign(dictionary->size + 1, 0);
      for (uint32_t first = 0; first < dictionary->size; first += kBatchRows) {
        const Batch entries{{{static_cast<const char*>(dictionary->values) + first * width}},
                            std::min(kBatchRows, dictionary->size - first)};
        auto* passed = passedEntries_.as<uint32_t>();
        const uint32_t count =
            run.filter->test->select(worker_, entries, Selection::all(entries.rows), passed);
        for (const uint32_t entry : Selection{passed, count}) run.verdicts[first + entry] = 1;
      }
      run.dictionary = dictionary->id;
      return true;
    }

    uint32_t selectByCode(FilterRun& run, Vector vector, Selection rows) {
      const auto* codes = vector.as<uint32_t>();
      const uint8_t* verdicts = run.verdicts.data();
      auto* kept = kept_.as<uint32_t>();
      uint32_t count = 0;
      if (vector.nulls == kNoNulls) {
#pragma clang loop unroll_count(4)
        for (const uint32_t row : rows) {
          kept[count] = row;
          count += verdicts[codes[row]];
        }
        return count;
      }
      if (!run.verdictOnNull) {
        static constexpr StringRef kCell;
        static constexpr uint8_t kNull = 1;
        run.verdictOnNull = run.filter->test->select(
            worker_, {{{&kCell, &kNull}}, 1}, Selection::all(1), passedEntries_.as<uint32_t>());
      }
      const uint32_t nullCode = run.verdicts.size() - 1;
      run.verdicts[nullCode] = *run.verdictOnNull;
      for (const uint32_t row : rows) {
        const uint32_t code = codes[row];
        kept[count] = row;
        count += verdicts[vector.nulls[row] != 0 ? nullCode : code];
      }
      return count;
    }

    void reorderFilters() {
      constexpr double kUselessPassRate = 0.9;
      constexpr int kPausedBatches = 128;
      for (FilterRun& run : filters_) {
        if (run.pause > 0) continue;
        if (run.filter->isOptional && run.passRate() > kUselessPassRate) run.pause = kPausedBatches;
        // Old batches fade, since files are often sorted by what is filtered.
        run.rowsIn /= 2;
        run.rowsOut /= 2;
      }
      std::stable_sort(filters_.begin(), filters_.end(),
                       [](const FilterRun& a, const FilterRun& b) { return a.rank() < b.rank(); });
    }

    const TableScan& scan_;
    const ScanSpec& spec_;
    const size_t worker_;
    ScanMorsel morsel_;
    std::string fileUri_;
    std::unique_ptr<FileReader> reader_;
    uint64_t rowsLeft_ = 0;
    uint32_t rows_ = 0;
    uint64_t batches_ = 0;
    std::vector<ColumnState> columns_;
    std::vector<FilterRun> filters_;
    Block kept_{kBatchRows * sizeof(uint32_t)};
    Block passedEntries_{kBatchRows * sizeof(uint32_t)};
    std::optional<CodeCombiner> combiner_;
    Batch arguments_;
    Batch batch_;
  };

  ScanSpec spec_;
  ReadRequest request_;
  std::vector<ScanMorsel> morsels_;
  std::atomic<size_t> cursors_ = 0;
};

}  // namespace

std::unique_ptr<RowTest> makeKeyTest(const KeySet& keys, size_t width) {
  return std::make_unique<KeyTest>(keys, width);
}

std::unique_ptr<BatchSource> scanTable(ScanSpec spec) {
  return std::make_unique<TableScan>(std::move(spec));
}

}  // namespace hqlc

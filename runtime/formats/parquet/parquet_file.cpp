#include "runtime/formats/parquet/parquet_file.h"

#include "runtime/formats/columnar/evolution.h"
#include "runtime/formats/parquet/column_readers.h"
#include "runtime/formats/parquet/values.h"

namespace hqlc::parquet {
namespace {

/// Hive's row groups hold millions of rows, too many for one core, so large ones are cut up.
struct Split {
  size_t group = 0;
  /// Numbered within the row group.
  RowRange rows;
};

std::vector<Split> cutSplits(const Footer& footer) {
  constexpr uint64_t kFewestRows = 250'000;
  constexpr uint64_t kMostPieces = 16;
  std::vector<Split> splits;
  for (size_t group = 0; group < footer.groups.size(); ++group) {
    const uint64_t rows = footer.groups[group].rows;
    const uint64_t pieces = std::clamp<uint64_t>(rows / kFewestRows, 1, kMostPieces);
    for (uint64_t piece = 1; piece <= pieces; ++piece)
      splits.push_back(
          {group, {rows / pieces * (piece - 1), piece < pieces ? rows / pieces * piece : rows}});
  }
  return splits;
}

/// Turns splits into row groups, and carries on where it is for later rows of the same one.
class SplitReader final : public ColumnReader {
 public:
  SplitReader(const std::vector<Split>& splits, std::unique_ptr<ColumnReader> groups)
      : splits_(splits), groups_(std::move(groups)) {}

  void start(size_t split) override { wantedGroup_ = splits_[split].group; }
  ColumnData read(BatchPlace batch, Selection rows) override {
    if (wantedGroup_ != group_ || batch.firstRow < nextRow_) groups_->start(group_ = wantedGroup_);
    nextRow_ = batch.firstRow + batch.rows;
    return groups_->read(batch, rows);
  }

 private:
  const std::vector<Split>& splits_;
  std::unique_ptr<ColumnReader> groups_;
  size_t wantedGroup_ = 0;
  size_t group_ = SIZE_MAX;
  uint64_t nextRow_ = 0;
};

class ParquetFile final : public ColumnarFile {
 public:
  ParquetFile(const InputFile& input, uint64_t size, const FileLayout& layout)
      : ColumnarFile(input.path()),
        layout_(layout),
        footer_(input, size),
        splits_(cutSplits(footer_)) {
    footer_.convertsEveryWritersTimes =
        findFlagOption(layout, "hive.parquet.timestamp.skip.conversion") == false;
    footer_.isVectorized = findFlagOption(layout, "hive.vectorized.execution.enabled") != false;
    matchColumns();
  }

  size_t splitCount() const override { return splits_.size(); }
  std::optional<uint64_t> rowCount() const override { return footer_.rows; }
  uint64_t rowsBefore(size_t split) const override { return groupOf(split).firstRow; }

  RowRange rowsOf(size_t split) const override { return splits_[split].rows; }

  /// A page that two pieces share is decompressed for both.
  Divisibility divisibility(size_t split) const override {
    const RowGroup& group = groupOf(split);
    uint64_t pages = 1;
    for (const Chunk& chunk : group.chunks) pages = std::max(pages, chunk.dataPages);
    return {rowsOf(split).end - rowsOf(split).begin, group.rows / pages * 2};
  }

  ColumnSummary summary(uint32_t column) const override {
    if (!isFlat(column)) return {};
    return namingFile(path(), [&] { return summarize(column); });
  }

  ColumnRange rangeIn(size_t split, uint32_t column) const override {
    if (!isFlat(column)) return {column};
    const Chunk& chunk = groupOf(split).chunks[nodes_[column]->leaf];
    const ColumnBounds bounds = namingFile(
        path(), [&] { return decoderOf(column).bounds(chunk.statistics, chunk.entries); });
    return {column, bounds.minimum, bounds.maximum};
  }

  RowRanges wantedRows(const InputFile& input, size_t split,
                       const std::vector<ColumnRange>& ranges) const override {
    const RowGroup& group = groupOf(split);
    RowRanges wanted;
    append(wanted, splits_[split].rows);
    for (const ColumnRange& range : ranges) {
      if (nodes_[range.column] == nullptr) return {};
      if (!isFlat(range.column)) continue;
      const ValueDecoder decoder = decoderOf(range.column);
      const Chunk& chunk = group.chunks[nodes_[range.column]->leaf];
      if (!mayMatch(range, decoder.bounds(chunk.statistics, chunk.entries))) return {};
      wanted = intersect(wanted, matchingPages(input, chunk, decoder, range));
    }
    return wanted;
  }

  std::unique_ptr<ColumnReader> columnReader(const InputFile& input, uint32_t column,
                                             const FieldNames* fields) const override {
    if (nodes_[column] == nullptr) return nullptr;
    const auto make = isFlat(column) ? makeFlatReader : makeNestedReader;
    const Type wanted = keepingOnly(fields, layout_.columns[column].type);
    return std::make_unique<SplitReader>(splits_, make(input, footer_, *nodes_[column], wanted));
  }

  std::unique_ptr<ColumnReader> fieldReader(const InputFile& input, uint32_t column,
                                            const std::vector<uint32_t>& path) const override {
    const SchemaNode* node = nodes_[column];
    const Type* type = &layout_.columns[column].type;
    for (const uint32_t place : path) {
      if (node == nullptr || !mayHoldStruct(*node)) return nullptr;
      const Field& field = type->fields()[place];
      const auto child = NameIndex(childNames(*node)).find(field.name);
      node = child ? &node->children[*child] : nullptr;
      type = &field.type;
    }
    if (node == nullptr || !node->stored || node->repetitionLevel != 0) return nullptr;
    return std::make_unique<SplitReader>(splits_, makeFlatReader(input, footer_, *node, *type));
  }

 private:
  const RowGroup& groupOf(size_t split) const { return footer_.groups[splits_[split].group]; }

  void matchColumns() {
    const std::vector<SchemaNode>& fields = footer_.root.children;
    const bool byPosition = findFlagOption(layout_, "parquet.column.index.access").value_or(false);
    const NameIndex names(childNames(footer_.root));
    for (uint32_t i = 0; i < layout_.columns.size(); ++i) {
      // Hive reads a partition by its own names, so a column renamed since is still found.
      const bool isStored = i < layout_.storage.columns.size();
      auto field = byPosition ? i : names.find(layout_.columns[i].name);
      if (!field && isStored && !isTableColumn(layout_.storage.columns[i].name, i))
        field = names.find(layout_.storage.columns[i].name);
      nodes_.push_back(field && *field < fields.size() ? &fields[*field] : nullptr);
    }
  }

  bool isTableColumn(const std::string& name, uint32_t likelyPlace) const {
    const auto hasName = [&](const Column& column) { return column.name == name; };
    return hasName(layout_.columns[likelyPlace]) ||
           std::any_of(layout_.columns.begin(), layout_.columns.end(), hasName);
  }

  bool isFlat(uint32_t column) const {
    const SchemaNode* node = nodes_[column];
    return node != nullptr && node->stored && node->repetitionLevel == 0 &&
           !layout_.columns[column].type.isNested();
  }

  ValueDecoder decoderOf(uint32_t column) const {
    return {footer_, *nodes_[column], layout_.columns[column].type};
  }

  ColumnSummary summarize(uint32_t column) const {
    const ValueDecoder decoder = decoderOf(column);
    ColumnBounds total{.mayHaveNulls = false, .mayHaveValues = false};
    std::optional<double> distinct = 0;
    for (const RowGroup& group : footer_.groups) {
      const Chunk& chunk = group.chunks[nodes_[column]->leaf];
      widen(total, decoder.bounds(chunk.statistics, chunk.entries));
      // Groups share values, so the largest count is the only one known to be no overestimate.
      const std::optional<uint64_t> count = chunk.statistics.distinctCount;
      distinct = distinct && count > 0U ? std::optional(std::max<double>(*distinct, *count))
                                        : std::nullopt;
    }
    return summaryOf(total, distinct);
  }

  static RowRanges matchingPages(const InputFile& input, const Chunk& chunk,
                                 const ValueDecoder& decoder, const ColumnRange& range) {
    Block buffer;
    const std::vector<IndexedPage> pages = readPageIndex(input, chunk, buffer);
    if (pages.empty()) return {{0, chunk.entries}};
    RowRanges matching;
    for (size_t i = 0; i < pages.size(); ++i) {
      const RowRange rows{pages[i].firstRow,
                          i + 1 < pages.size() ? pages[i + 1].firstRow : chunk.entries};
      if (pages[i].hasValues &&
          mayMatch(range, decoder.bounds(pages[i].statistics, rows.end - rows.begin)))
        append(matching, rows);
    }
    return matching;
  }

  const FileLayout& layout_;
  Footer footer_;
  std::vector<Split> splits_;
  /// For each column of the table; null if the file lacks it.
  std::vector<const SchemaNode*> nodes_;
};

}  // namespace

std::unique_ptr<ColumnarFile> openFile(const FileInfo& file, const FileLayout& layout) {
  return std::make_unique<ParquetFile>(InputFile(file.path), file.size, layout);
}

}  // namespace hqlc::parquet

#include "runtime/formats/orc/orc_file.h"

#include <mutex>

#include <functional>

#include "common/strings.h"
#include "runtime/formats/columnar/evolution.h"
#include "runtime/formats/orc/conversion.h"
#include "runtime/formats/orc/decoder.h"

namespace hqlc::orc {
namespace {

/// Stripes are too few to keep all cores busy, so those with an index are cut into splits.
constexpr uint64_t kRowsPerSplit = 200'000;

struct Split {
  size_t stripe = 0;
  /// Numbered within the stripe.
  RowRange rows;
  uint64_t rowsBeforeStripe = 0;
};

/// A transactional table's file wraps each row in an event with these fields.
constexpr std::string_view kEventFields[] = {"operation", "originalTransaction", "bucket",
                                             "rowId",     "currentTransaction",  "row"};
constexpr int32_t kInsertOperation = 0;

bool holdsEvents(const FileType& root) {
  return std::equal(root.fieldNames.begin(), root.fieldNames.end(), std::begin(kEventFields),
                    std::end(kEventFields), equalsIgnoreCase);
}

/// Before Hive 2, files did not record the names of their columns.
bool hasPlaceholderNames(const FileType& root) {
  return std::all_of(root.fieldNames.begin(), root.fieldNames.end(), [](std::string_view name) {
    return name.starts_with("_col") && toInteger(name.substr(4));
  });
}

class OrcFile final : public ColumnarFile {
 public:
  OrcFile(const InputFile& input, uint64_t size, const FileLayout& layout,
          const std::vector<RowId>* deleted)
      : ColumnarFile(input.path()),
        layout_(layout),
        deleted_(deleted),
        footer_(input, size),
        stripeFooters_(footer_.stripes.size()) {
    matchColumns();
    cutSplits();
  }

  size_t splitCount() const override { return splits_.size(); }
  std::optional<uint64_t> rowCount() const override {
    return deleted_ == nullptr || deleted_->empty() ? std::optional(footer_.rows) : std::nullopt;
  }
  uint64_t rowsBefore(size_t split) const override { return splits_[split].rowsBeforeStripe; }
  size_t stripeOf(size_t split) const { return splits_[split].stripe; }

  RowRange rowsOf(size_t split) const override { return splits_[split].rows; }

  /// A reader can start only where the row index points.
  Divisibility divisibility(size_t split) const override {
    if (footer_.indexStride == 0 || !footer_.stripes[stripeOf(split)].hasIndex) return {};
    return {rowsOf(split).end - rowsOf(split).begin, uint64_t{4} * footer_.indexStride};
  }

  ColumnSummary summary(uint32_t column) const override {
    return summaryOf(namingFile(path(), [&] { return fileBounds(column); }), std::nullopt);
  }

  RowRanges wantedRows(const InputFile& input, size_t split,
                       const std::vector<ColumnRange>& ranges) const override {
    RowRanges wanted = {splits_[split].rows};
    for (const ColumnRange& range : ranges) {
      if (!mayMatch(range, fileBounds(range.column))) return {};
      if (hasUsableStatistics(range.column))
        wanted = intersect(wanted, matchingGroups(input, splits_[split], range));
    }
    return holdsEvents_ && !wanted.empty() ? intersect(wanted, liveRows(input, split)) : wanted;
  }

  using EventVisitor = std::function<void(uint64_t row, int32_t operation, const RowId& id)>;
  void forEachEvent(const InputFile& input, size_t split, const EventVisitor& visit) const;

  std::unique_ptr<ColumnReader> columnReader(const InputFile& input, uint32_t column,
                                             const FieldNames* fields) const override;

  StripeSource source(const InputFile& input, size_t stripe) const {
    const std::lock_guard lock(mutex_);
    auto& cached = stripeFooters_[stripe];
    if (!cached) cached = readStripeFooter(input, footer_, stripe);
    return {input, footer_, *cached};
  }

 private:
  /// The type whose fields are the table's columns.
  const FileType& findRowType() {
    const FileType& root = footer_.types[0];
    if (deleted_ == nullptr) {
      // Hive never writes a table's own column names with capitals.
      if (holdsEvents(root) && root.fieldNames[1] == kEventFields[1]) {
        fail(
            "it holds ACID events, which only a transactional table reads, from its base and delta "
            "folders");
      }
      return root;
    }
    holdsEvents_ = holdsEvents(root) && root.children.size() == std::size(kEventFields);
    if (holdsEvents_) return footer_.types[root.children.back()];
    if (!deleted_->empty())
      fail(
          "it was loaded without row ids, and rows have been deleted since; run a major compaction "
          "in Hive first");
    return root;
  }

  RowRanges liveRows(const InputFile& input, size_t split) const {
    RowRanges live;
    forEachEvent(input, split, [&](uint64_t row, int32_t operation, const RowId& id) {
      if (operation != kInsertOperation)
        fail(
            "it holds updates or deletions in the layout of Hive 2; run a major compaction in Hive "
            "first");
      if (!std::binary_search(deleted_->begin(), deleted_->end(), id)) append(live, {row, row + 1});
    });
    return live;
  }

  void matchColumns() {
    const FileType& root = findRowType();
    if (root.kind != TypeKind::Struct) fail("its rows are not structs, as a table's must be");
    const bool byPosition =
        hasPlaceholderNames(root) ||
        findFlagOption(layout_, "orc.force.positional.evolution").value_or(false);
    const NameIndex names(root.fieldNames);
    for (uint32_t i = 0; i < layout_.columns.size(); ++i) {
      const auto field = byPosition ? i : names.find(layout_.columns[i].name);
      fileColumns_.push_back(field && *field < root.children.size() ? root.children[*field] : 0);
    }
  }

  void cutSplits() {
    const uint64_t stride = footer_.indexStride;
    uint64_t rowsBefore = 0;
    for (size_t stripe = 0; stripe < footer_.stripes.size(); ++stripe) {
      const StripePlace& place = footer_.stripes[stripe];
      constexpr uint64_t kMostPieces = 1024;
      const uint64_t pieces = std::min(place.rows / kRowsPerSplit + 1, kMostPieces);
      const uint64_t step =
          place.hasIndex && stride != 0 ? (place.rows / pieces / stride + 1) * stride : place.rows;
      for (uint64_t first = 0; first < place.rows; first += step)
        splits_.push_back({stripe, {first, std::min(first + step, place.rows)}, rowsBefore});
      rowsBefore += place.rows;
    }
  }

  bool hasUsableStatistics(uint32_t column) const {
    if (fileColumns_[column] == 0) return false;
    const FileType& type = footer_.types[fileColumns_[column]];
    const Type& wanted = layout_.columns[column].type;
    if (Type(type.kind).isNested()) return false;
    const Type own = decodedType(type, TypeKind::Null);
    return (type.kind != TypeKind::Decimal || type.precision != 0) &&
           own.kind() != TypeKind::Char &&
           (readsAsIs(own, wanted) || (own.isInteger() && wanted.is(TypeKind::BigInt)));
  }

  ColumnBounds fileBounds(uint32_t column) const {
    const uint32_t fileColumn = fileColumns_[column];
    if (fileColumn == 0) return {.mayHaveValues = false};
    if (!hasUsableStatistics(column) || fileColumn >= footer_.statistics.size()) return {};
    return readBounds(footer_, footer_.statistics[fileColumn], footer_.rows,
                      layout_.columns[column].type);
  }

  RowRanges matchingGroups(const InputFile& input, const Split& split,
                           const ColumnRange& range) const {
    const uint64_t stride = footer_.indexStride;
    if (stride == 0 || footer_.rows <= stride) return {split.rows};
    const StripeColumn& column =
        source(input, split.stripe).stripe.columns[fileColumns_[range.column]];
    const std::vector<IndexEntry> index = readRowIndex(input, footer_, column);
    if (index.size() <= (split.rows.end - 1) / stride) return {split.rows};
    RowRanges matching;
    for (uint64_t first = split.rows.begin; first < split.rows.end; first += stride) {
      const uint64_t end = std::min(first + stride, split.rows.end);
      const ColumnBounds bounds = readBounds(footer_, index[first / stride].statistics, end - first,
                                             layout_.columns[range.column].type);
      if (mayMatch(range, bounds)) append(matching, {first, end});
    }
    return matching;
  }

  const FileLayout& layout_;
  const std::vector<RowId>* deleted_;
  bool holdsEvents_ = false;
  Footer footer_;
  /// For each column of the table; 0, which is the row itself, if the file lacks it.
  std::vector<uint32_t> fileColumns_;
  std::vector<Split> splits_;
  mutable std::mutex mutex_;
  mutable std::vector<std::optional<StripeFooter>> stripeFooters_;
};

class OrcColumnReader final : public ColumnReader {
 public:
  OrcColumnReader(const OrcFile& file, const InputFile& input, std::unique_ptr<Decoder> decoder)
      : file_(file), input_(input), decoder_(std::move(decoder)) {}

  void start(size_t split) override {
    // The splits of one stripe share its dictionary.
    if (std::exchange(stripe_, file_.stripeOf(split)) == file_.stripeOf(split)) return;
    source_.emplace(file_.source(input_, stripe_));
    decoder_->open(*source_);
    position_ = 0;
  }

  ColumnData read(BatchPlace batch, Selection rows) override {
    moveTo(batch.firstRow);
    const uint32_t count = rows.rows[rows.count - 1] + 1;
    position_ += count;
    return decoder_->read(count, count == rows.count ? Selection() : rows);
  }

 private:
  void moveTo(uint64_t row) {
    const uint64_t stride = source_->footer.indexStride;
    const bool hasIndex = stride != 0 && source_->footer.stripes[stripe_].hasIndex;
    const uint64_t groupStart = hasIndex ? row / stride * stride : 0;
    if (row < position_ || groupStart > position_ + kBatchRows) {
      hasIndex ? decoder_->seek(*source_, row / stride) : decoder_->open(*source_);
      position_ = groupStart;
    }
    decoder_->skip(row - position_);
    position_ = row;
  }

  const OrcFile& file_;
  const InputFile& input_;
  std::unique_ptr<Decoder> decoder_;
  size_t stripe_ = SIZE_MAX;
  std::optional<StripeSource> source_;
  uint64_t position_ = 0;
};

void OrcFile::forEachEvent(const InputFile& input, size_t split, const EventVisitor& visit) const {
  if (!holdsEvents_) failDamaged("it holds no ACID events");
  constexpr TypeKind kTypes[] = {TypeKind::Int, TypeKind::BigInt, TypeKind::Int, TypeKind::BigInt};
  std::vector<OrcColumnReader> readers;
  readers.reserve(std::size(kTypes));
  for (size_t field = 0; field < std::size(kTypes); ++field) {
    const uint32_t column = footer_.types[0].children[field];
    if (footer_.types[column].kind != kTypes[field])
      failDamaged("a field of its ACID events has the wrong type");
    readers.emplace_back(*this, input, makeScalarDecoder(column, kTypes[field])).start(split);
  }
  const RowRange rows = splits_[split].rows;
  for (uint64_t first = rows.begin; first < rows.end; first += kBatchRows) {
    const BatchPlace batch{first,
                           static_cast<uint32_t>(std::min<uint64_t>(rows.end - first, kBatchRows))};
    const auto read = [&](size_t field) {
      return readers[field].read(batch, Selection::all(batch.rows)).vector;
    };
    const auto* operations = read(0).as<int32_t>();
    const auto* writes = read(1).as<int64_t>();
    const auto* buckets = read(2).as<int32_t>();
    const auto* numbers = read(3).as<int64_t>();
    for (uint32_t i = 0; i < batch.rows; ++i)
      visit(first + i, operations[i], {writes[i], buckets[i], numbers[i]});
  }
}

std::unique_ptr<ColumnReader> OrcFile::columnReader(const InputFile& input, uint32_t column,
                                                    const FieldNames* fields) const {
  if (fileColumns_[column] == 0) return nullptr;
  Column wanted = layout_.columns[column];
  wanted.type = keepingOnly(fields, wanted.type);
  auto decoder = makeDecoder(footer_, fileColumns_[column], wanted.type, wanted.name);
  const Type decoded = decoder->type();
  return converting(std::make_unique<OrcColumnReader>(*this, input, std::move(decoder)), decoded,
                    wanted.type, findOrcConverter(decoded, wanted.type, wanted.name));
}

}  // namespace

void readDeletions(const FileInfo& file, const FileLayout& layout, std::vector<RowId>& deleted) {
  const InputFile input(file.path);
  const std::vector<RowId> none;
  const OrcFile events(input, file.size, layout, &none);
  for (size_t split = 0; split < events.splitCount(); ++split) {
    events.forEachEvent(input, split,
                        [&](uint64_t, int32_t, const RowId& id) { deleted.push_back(id); });
  }
}

std::unique_ptr<ColumnarFile> openFile(const FileInfo& file, const FileLayout& layout,
                                       const std::vector<RowId>* deleted) {
  return std::make_unique<OrcFile>(InputFile(file.path), file.size, layout, deleted);
}

}  // namespace hqlc::orc

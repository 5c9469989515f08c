#include "runtime/formats/columnar/evolution.h"
#include "runtime/formats/columnar/spread_over_nulls.h"
#include "runtime/formats/parquet/column_readers.h"
#include "runtime/formats/parquet/leaf_reader.h"

namespace hqlc::parquet {
namespace {

/// Here an entry is a row. A batch is read in pieces, one for each page that has selected rows.
class FlatReader final : public ColumnReader {
 public:
  FlatReader(const InputFile& input, const Footer& footer, const SchemaNode& leaf,
             const Type& wanted)
      : leaf_(input, footer, leaf, wanted),
        cells_(leaf_.decoder().type().width()),
        codes_((kBatchRows + HybridDecoder::kOverrun) * sizeof(uint32_t)) {}

  const ValueDecoder& decoder() const { return leaf_.decoder(); }
  void start(size_t split) override { leaf_.start(split); }

  ColumnData read(BatchPlace batch, Selection rows) override {
    leaf_.releasePages();
    if (std::exchange(hasNulls_, false)) std::memset(cells_.nulls(), 0, kBatchRows);
    const Dictionary* dictionary = nullptr;
    for (const uint32_t* next = rows.begin(); next != rows.end();) {
      const bool isFirst = next == rows.begin();
      moveTo(batch.firstRow + *next, !isFirst);
      const uint64_t pageEnd = leaf_.page().end - batch.firstRow;
      const uint32_t* end =
          pageEnd >= batch.rows ? rows.end() : std::lower_bound(next, rows.end(), pageEnd);
      const Selection piece{next, static_cast<uint32_t>(end - next)};

      if (const char* inPlace = readPiece(batch, piece)) return {{inPlace}};
      // A writer that gives up on its dictionary leaves codes and values within one batch.
      if (isFirst) dictionary = leaf_.dictionary();
      if (dictionary != nullptr && leaf_.dictionary() == nullptr)
        lookUp(*std::exchange(dictionary, nullptr),
               {rows.begin(), static_cast<uint32_t>(next - rows.begin())});
      if (dictionary == nullptr && leaf_.dictionary() != nullptr)
        lookUp(*leaf_.dictionary(), piece);
      next = end;
    }
    const void* data = dictionary != nullptr ? codes_.data() : cells_.data<char>();
    return {{data, hasNulls_ ? cells_.nulls() : kNoNulls}, dictionary};
  }

 private:
  void moveTo(uint64_t row, bool isPageInUse) {
    if (row < leaf_.page().end) return;
    if (isPageInUse && leaf_.dictionary() == nullptr &&
        decoder().type().physical() == Physical::Bytes)
      leaf_.keepPage();
    leaf_.moveTo(row);
    entriesPassed_ = valuesPassed_ = 0;
  }

  /// Gives the cells of the whole batch if they lie ready in the page.
  const char* readPiece(BatchPlace batch, Selection rows) {
    const uint32_t firstRow = rows.rows[0];
    const uint32_t span = rows.rows[rows.count - 1] + 1 - firstRow;
    const uint64_t firstEntry = batch.firstRow + firstRow - leaf_.page().begin;
    const uint32_t defined = leaf_.leaf().definitionLevel;
    valuesPassed_ += leaf_.definitions().count(defined, entriesPassed_, firstEntry);
    entriesPassed_ = firstEntry + span;
    if (!leaf_.definitions().repeats(defined, firstEntry, entriesPassed_)) {
      readWithNulls(firstEntry, span, rows);
      return nullptr;
    }

    const auto firstValue =
        static_cast<int64_t>(std::exchange(valuesPassed_, valuesPassed_ + span));
    const int64_t shift = firstValue - firstRow;
    if (batch.firstRow >= leaf_.page().begin && batch.firstRow + batch.rows <= leaf_.page().end &&
        shift >= 0) {
      if (const char* inPlace = leaf_.valuesInPlace(shift, batch.rows)) return inPlace;
    }
    if (isDense(rows, span)) {
      decode({span, firstValue}, firstRow);
    } else {
      decode({rows.count, shift, rows.rows, rows.rows}, 0);
    }
    return nullptr;
  }

  bool isDense(Selection rows, uint32_t span) const {
    // Unpacking every code is several times cheaper than finding one.
    return rows.count * (leaf_.dictionary() != nullptr ? 5 : 1) >= span;
  }

  void readWithNulls(uint64_t firstEntry, uint32_t span, Selection rows) {
    const uint32_t firstRow = rows.rows[0];
    const uint32_t defined = leaf_.leaf().definitionLevel;
    uint8_t* nulls = cells_.nulls() + firstRow;
    leaf_.definitions().markOthers(defined, firstEntry, span, nulls);
    std::memset(nulls + span, 0, 32);
    const auto flagsAt = [&](uint32_t group) {
      return loadLittle<uint64_t>(reinterpret_cast<const char*>(nulls) + 8 * group);
    };
    uint32_t nullsBefore[kBatchRows / 8];  // For each eight rows.
    uint32_t total = 0;
    for (uint32_t group = 0; 8 * group < span; ++group) {
      nullsBefore[group] = total;
      total += std::popcount(flagsAt(group));
    }
    hasNulls_ |= total != 0;
    const auto firstValue =
        static_cast<int64_t>(std::exchange(valuesPassed_, valuesPassed_ + span - total));

    if (isDense(rows, span)) {
      decode({span - total, firstValue}, firstRow);
      const bool isCoded = leaf_.dictionary() != nullptr;
      const size_t width = isCoded ? sizeof(uint32_t) : cells_.width();
      return spreadOverNulls((isCoded ? codes_.data() : cells_.data<char>()) + firstRow * width,
                             width, nulls, span, span - total);
    }
    uint32_t values[kBatchRows];
    uint32_t cells[kBatchRows];
    uint32_t count = 0;
    for (const uint32_t row : rows) {
      const uint32_t at = row - firstRow;
      values[count] = at - nullsBefore[at / 8] -
                      std::popcount(flagsAt(at / 8) & ((uint64_t{1} << at % 8 * 8) - 1));
      cells[count] = row;
      count += 1 - nulls[at];
    }
    decode({count, firstValue, values, cells}, 0);
  }

  void decode(const Picks& picks, uint32_t firstCell) {
    if (leaf_.dictionary() != nullptr)
      return leaf_.readCodes(picks, codes_.as<uint32_t>() + firstCell);
    leaf_.readValues(picks, cells_.data<char>() + firstCell * cells_.width());
  }

  void lookUp(const Dictionary& dictionary, Selection rows) {
    const ColumnData coded{{codes_.data(), cells_.nulls()}, &dictionary};
    for (const uint32_t row : rows) cells_.set(row, datumAt(coded, row, cells_.width()));
  }

  LeafReader leaf_;
  VectorBuffer cells_;
  Block codes_;
  bool hasNulls_ = false;
  /// Of the current page.
  uint64_t entriesPassed_ = 0;
  uint64_t valuesPassed_ = 0;
};

}  // namespace

std::unique_ptr<ColumnReader> makeFlatReader(const InputFile& input, const Footer& footer,
                                             const SchemaNode& leaf, const Type& wanted) {
  auto reader = std::make_unique<FlatReader>(input, footer, leaf, wanted);
  const ValueDecoder& decoder = reader->decoder();
  return converting(std::move(reader), decoder.type(), wanted, decoder.converter());
}

}  // namespace hqlc::parquet

#include "runtime/formats/text/delimited_reader.h"

#include "common/values/parse.h"
#include "runtime/formats/text/delimiter_index.h"
#include "runtime/formats/text/quick_parsers.h"

namespace hqlc {
namespace {

class DelimitedReader : public FileReader {
 public:
  DelimitedReader(const std::vector<Column>& columns, const LineOptions& lineOptions,
                  LazySimpleOptions options, TextWarnings& warnings)
      : columns_(columns),
        options_(std::move(options)),
        parser_(options_),
        warnings_(warnings),
        chunks_(lineOptions),
        buffers_(columns.size()) {}

  void start(const DataFile& file, size_t split) override {
    const auto& text = static_cast<const TextFile&>(file);
    namingFile(text.info.path, [&] { chunks_.start(text, split); });
    lines_ = {};
    rows_ = 0;
  }

  uint32_t nextBatch() override {
    arena_.reset();
    lines_.first += rows_;
    lines_.last += rows_;
    lines_.count -= rows_;
    if (lines_.count == 0) namingFile(chunks_.path(), [&] { nextChunk(); });
    return rows_ = std::min(lines_.count, kBatchRows);
  }

  ColumnData read(uint32_t column, Selection rows) override {
    if (!buffers_[column]) buffers_[column].emplace(columns_[column].type.width());
    const bool takesRest = options_.lastColumnTakesRest && column + 1 == columns_.size();
    const bool hasNulls = takesRest ? parseSlowly(column, rows) : parseColumn(column, rows);
    const Vector vector = buffers_[column]->vector();
    return {{vector.data, hasNulls ? vector.nulls : kNoNulls}};
  }

  int64_t rowOffset(uint32_t row) const override {
    return static_cast<int64_t>(chunks_.offsetOf(lines_.line(row).data()));
  }

 private:
  void nextChunk() {
    const std::string_view text = chunks_.next();
    if (text.empty()) return;
    lines_ = index_.build(text, options_.separators[0], options_.escape);
    if (chunks_.startsFile()) warnings_.checkFirstLine(chunks_.path(), lines_.line(0));
  }

  /// These give true if any value was NULL.
  bool parseColumn(uint32_t column, Selection rows) {
    const Type& type = columns_[column].type;
    if (type.isText()) return parseStrings(column, rows);
    // The quick parsers would take a NULL that is spelt "0" or "1900-01-01" for a value.
    const std::string& nullText = options_.nullText;
    if (std::any_of(nullText.begin(), nullText.end(), isDigit)) return parseSlowly(column, rows);
    switch (type.kind()) {
      case TypeKind::TinyInt: return parseIntegers<int32_t, int8_t>(column, rows);
      case TypeKind::SmallInt: return parseIntegers<int32_t, int16_t>(column, rows);
      case TypeKind::Int: return parseIntegers<int32_t, int32_t>(column, rows);
      case TypeKind::BigInt: return parseIntegers<int64_t, int64_t>(column, rows);
      case TypeKind::Double: return parseDoubles(column, rows);
      case TypeKind::Decimal:
        return type.physical() == Physical::Int64 ? parseDecimals<int64_t>(column, rows)
                                                  : parseDecimals<Int128>(column, rows);
      case TypeKind::Date:
        return parseEach<int32_t>(column, rows, [](std::string_view text, int32_t& days) {
          return text.size() == 10 && quick::date(text.data(), days);
        });
      case TypeKind::Timestamp:
        if (!options_.timestampFormats.empty()) return parseSlowly(column, rows);
        return parseEach<Int128>(column, rows, [](std::string_view text, Int128& nanos) {
          return quick::timestamp(text, nanos);
        });
      default: return parseSlowly(column, rows);
    }
  }

  template <typename Cell, typename Range>
  bool parseIntegers(uint32_t column, Selection rows) {
    return parseEach<Cell>(column, rows, [](std::string_view text, Cell& cell) {
      int64_t value = 0;
      const bool ok = quick::integer(text, value);
      cell = static_cast<Cell>(value);
      return ok && static_cast<Range>(value) == value;
    });
  }

  template <typename Cell>
  bool parseDecimals(uint32_t column, Selection rows) {
    const Type& type = columns_[column].type;
    const uint32_t scale = type.scale();
    const uint32_t precision = std::min(type.precision(), Type::kMaxInt64Precision);
    const uint32_t usualScale = std::clamp<uint32_t>(scale, 1, 6);
    const quick::AtScale usual(usualScale);
    const int64_t usualLimit = scale == usualScale ? quick::tenTo(precision) : 0;
    return parseEach<Cell>(column, rows, [=](std::string_view text, Cell& cell) {
      if (int64_t value = 0; usual.parse(text, value) && value < usualLimit) [[likely]] {
        cell = value;
        return true;
      }
      quick::Fixed number;
      if (!quick::fixed(text, number)) return false;
      const uint32_t missing = scale - number.scale;
      if (missing > precision || number.digits >= quick::tenTo(precision - missing)) {
        return false;
      }
      const int64_t value = number.digits * quick::tenTo(missing);
      cell = number.negative ? -value : value;
      return true;
    });
  }

  bool parseDoubles(uint32_t column, Selection rows) {
    return parseEach<double>(column, rows, [](std::string_view text, double& cell) {
      quick::Fixed number;
      if (!quick::fixed(text, number) || number.digits >= int64_t{1} << 53) return false;
      // Both are exact, so the one division rounds correctly.
      cell = static_cast<double>(number.digits) / static_cast<double>(quick::tenTo(number.scale));
      cell = number.negative ? -cell : cell;
      return true;
    });
  }

  bool parseStrings(uint32_t column, Selection rows) {
    const Type& type = columns_[column].type;
    const StringRef nullText(options_.nullText);
    if (type.is(TypeKind::String) && !options_.escape) {
      return parseEach<StringRef>(column, rows, [=](std::string_view text, StringRef& cell) {
        cell = StringRef::fromPadded(text.data(), text.size());
        return !(cell == nullText);
      });
    }
    const size_t length = type.is(TypeKind::String) ? SIZE_MAX : type.length();
    const bool isPadded = type.is(TypeKind::Char);
    const std::optional<char> escape = options_.escape;
    return parseEach<StringRef>(column, rows, [=](std::string_view text, StringRef& cell) {
      while (isPadded && text.ends_with(' ')) text.remove_suffix(1);
      cell = StringRef::fromPadded(text.data(), text.size());
      return text.size() <= length && !(cell == nullText) && (!isPadded || !text.empty()) &&
             (!escape || text.find(*escape) == std::string_view::npos);
    });
  }

  /// Leaves the fields that `parse` gives up on to the parser that knows every rule.
  template <typename Cell, typename Parse>
  bool parseEach(uint32_t column, Selection rows, Parse parse) {
    const IndexedLines lines = lines_;
    Cell* cells = buffers_[column]->data<Cell>();
    uint32_t left[kBatchRows];
    uint32_t leftCount = 0;
    for (const uint32_t row : rows) {
      const uint32_t entry = lines.first[row] + column;
      if (entry >= lines.last[row] || !parse(lines.between(entry, entry + 1), cells[row]))
          [[unlikely]] {
        left[leftCount++] = row;
      }
    }
    if (leftCount == 0) return false;
    std::memset(buffers_[column]->nulls(), 0, rows_);
    return parseSlowly(column, {left, leftCount});
  }

  bool parseSlowly(uint32_t column, Selection rows) {
    const bool takesRest = options_.lastColumnTakesRest && column + 1 == columns_.size();
    bool hasNulls = false;
    for (const uint32_t row : rows) {
      const uint32_t entry = lines_.first[row] + column;
      Datum value;
      if (entry < lines_.last[row]) {
        value = parseField(column, lines_.between(entry, takesRest ? lines_.last[row] : entry + 1));
      }
      buffers_[column]->set(row, value);
      hasNulls |= value.isNull;
    }
    return hasNulls;
  }

  Datum parseField(uint32_t column, std::string_view text) {
    if (text == options_.nullText) return {};
    const Datum value = parser_.parse(columns_[column].type, text, arena_);
    if (value.isNull && !text.empty()) warnings_.reportUnparsed(chunks_, column, text);
    return value;
  }

  const std::vector<Column>& columns_;
  const LazySimpleOptions options_;
  LazySimpleParser parser_;
  TextWarnings& warnings_;
  LineChunks chunks_;
  DelimiterIndex index_;
  /// The chunk's lines from the current batch on.
  IndexedLines lines_;
  uint32_t rows_ = 0;
  std::vector<std::optional<VectorBuffer>> buffers_;
  Arena arena_;
};

}  // namespace

std::unique_ptr<FileReader> makeDelimitedReader(const std::vector<Column>& columns,
                                                const LineOptions& lineOptions,
                                                LazySimpleOptions options, TextWarnings& warnings) {
  return std::make_unique<DelimitedReader>(columns, lineOptions, std::move(options), warnings);
}

}  // namespace hqlc

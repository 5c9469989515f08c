#include "runtime/formats/columnar/evolution.h"

#include <cmath>

#include "common/strings.h"
#include "common/values/calendar.h"

namespace hqlc {
namespace {

class ConvertingReader final : public ColumnReader {
 public:
  ConvertingReader(std::unique_ptr<ColumnReader> source, size_t sourceWidth, size_t width,
                   Converter converter)
      : source_(std::move(source)),
        sourceWidth_(sourceWidth),
        converter_(std::move(converter)),
        cells_(width) {}

  void start(size_t split) override { source_->start(split); }

  ColumnData read(BatchPlace batch, Selection rows) override {
    const ColumnData data = source_->read(batch, rows);
    if (data.dictionary != nullptr && convertDictionary(*data.dictionary))
      return {data.vector, &dictionary_};
    arena_.reset();
    for (const uint32_t row : rows) {
      const Datum value = datumAt(data, row, sourceWidth_);
      cells_.set(row, value.isNull ? value : converter_(value, arena_));
    }
    return {cells_.vector()};
  }

 private:
  /// False if an entry becomes NULL, which no dictionary may hold.
  bool convertDictionary(const Dictionary& source) {
    if (source.id == dictionary_.id) return dictionary_.values != nullptr;
    const size_t width = cells_.width();
    dictionary_ = {source.id, source.size, nullptr};
    entryArena_.reset();
    entries_.reserve(source.size * width);
    for (size_t i = 0; i < source.size; ++i) {
      const char* cell = static_cast<const char*>(source.values) + i * sourceWidth_;
      const Datum entry = converter_(Datum::load(cell, sourceWidth_), entryArena_);
      if (entry.isNull) return false;
      entry.store(entries_.data() + i * width, width);
    }
    dictionary_.values = entries_.data();
    return true;
  }

  std::unique_ptr<ColumnReader> source_;
  size_t sourceWidth_;
  Converter converter_;
  VectorBuffer cells_;
  Arena arena_;
  Dictionary dictionary_;
  Block entries_;
  Arena entryArena_;
};

Datum timestampIfValid(Int128 timestamp) {
  const bool isValid = timestampOfDays(daysFromCivil(0, 1, 1)) <= timestamp &&
                       timestamp < timestampOfDays(daysFromCivil(10'000, 1, 1));
  return isValid ? Datum::of(timestamp) : Datum();
}

}  // namespace

bool readsAsIs(const Type& from, const Type& to) {
  if (from.physical() != to.physical()) return false;
  if (from.isInteger() && to.isInteger()) return from.kind() <= to.kind();
  if (from.isText() && (to.is(TypeKind::String) || to.is(TypeKind::Binary))) return true;
  return from.kind() == to.kind() && from.scale() == to.scale() &&
         from.precision() <= to.precision() && from.length() <= to.length();
}

Converter numberToTimestamp(const Type& from) {
  if (from.isInteger() || from.is(TypeKind::Boolean)) {
    return [physical = from.physical()](const Datum& milliseconds, Arena&) {
      return timestampIfValid(integerOf(milliseconds, physical) * 1'000'000);
    };
  }
  if (!from.isNumeric()) return {};
  return [from, cast = findConverter(from, TypeKind::Timestamp)](const Datum& value, Arena& arena) {
    // Hive stops at the least long, whose milliseconds then wrap to 0.
    if (from.is(TypeKind::Double) && std::isfinite(value.as<double>()) &&
        value.as<double>() <= -0x1p63)
      return Datum::of(Int128{0});
    const Datum timestamp = cast(value, arena);
    return timestamp.isNull ? timestamp : timestampIfValid(timestamp.as<Int128>());
  };
}

Datum integerIfFits(Int128 number, const Type& type) {
  const int bits = 8 << (static_cast<int>(type.kind()) - static_cast<int>(TypeKind::TinyInt));
  const Int128 limit = Int128{1} << (bits - 1);
  return -limit <= number && number < limit ? integerDatum(number) : Datum();
}

Converter fileConverter(const Type& from, const Type& to, std::string_view column) {
  if (readsAsIs(from, to)) return {};
  if (from.isInteger() && to.isInteger()) {
    return [physical = from.physical(), to](const Datum& value, Arena&) {
      return integerIfFits(integerOf(value, physical), to);
    };
  }
  Converter converter = findConverter(from, to);
  if (!converter) failToConvert(from.toString(), to, column);
  return converter;
}

void failToConvert(std::string_view from, const Type& to, std::string_view column) {
  fail("column '{}' has {} in the file, which cannot be read as {}", column, from, to.toString());
}

std::unique_ptr<ColumnReader> converting(std::unique_ptr<ColumnReader> reader, const Type& from,
                                         const Type& to, Converter converter) {
  if (!converter) return reader;
  return std::make_unique<ConvertingReader>(std::move(reader), from.width(), to.width(),
                                            std::move(converter));
}

NameIndex::NameIndex(std::vector<std::string_view> names) : names_(std::move(names)) {
  for (uint32_t i = 0; i < names_.size(); ++i) byLowerCase_.emplace(toLower(names_[i]), i);
}

std::optional<uint32_t> NameIndex::find(std::string_view name) const {
  const auto [first, last] = byLowerCase_.equal_range(toLower(name));
  if (first == last) return std::nullopt;
  for (auto each = first; each != last; ++each)
    if (names_[each->second] == name) return each->second;
  return first->second;
}

}  // namespace hqlc

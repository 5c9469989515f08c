#include <numeric>

#include "common/values/utf8.h"
#include "runtime/formats/columnar/dictionary_encoder.h"
#include "runtime/formats/orc/write/column_writer.h"

namespace hqlc::orc {
namespace {

/// Hive also decides for or against a dictionary after so many values.
constexpr size_t kValuesToDecide = 10'000;

/// Each stripe begins with a dictionary, and gives it up if too few values repeat. The format wants
/// it sorted, so the codes are held until the stripe ends.
class StringWriter final : public ColumnWriter {
 public:
  StringWriter(const Type& type, const WriterSettings& settings) : ColumnWriter(type, settings) {
    startStripe();
  }

  void add(const Vector& vector, Selection rows) override {
    if (!type().is(TypeKind::Char)) return ColumnWriter::add(vector, rows);
    const VectorBuffer padded(sizeof(StringRef));
    Arena arena;
    std::string text;
    for (const uint32_t row : rows) {
      if (vector.nulls[row] != 0) continue;
      text = vector.as<StringRef>()[row].view();
      text.append(type().length() - std::min<size_t>(type().length(), countCharacters(text)), ' ');
      padded.data<StringRef>()[row] = StringRef(arena.copy(text));
    }
    ColumnWriter::add({padded.data<StringRef>(), vector.nulls}, rows);
  }

  size_t bufferedBytes() const override {
    return ColumnWriter::bufferedBytes() + codes_.size() * sizeof(uint32_t) +
           (dictionary_ ? dictionary_->memory() : 0);
  }

 private:
  void startStripe() {
    dictionary_.reset();
    if (!type().is(TypeKind::Binary) && settings().dictionaryThreshold > 0) dictionary_.emplace();
    codes_ = std::vector<uint32_t>();
    groupStarts_.clear();
  }

  void addValues(const Vector& vector, Selection rows) override {
    const StringRef* cells = vector.as<StringRef>();
    if (!dictionary_) return addDirectly(cells, rows);
    const size_t before = codes_.size();
    codes_.resize(before + rows.count);
    uint32_t* codes = codes_.data() + before;
    for (const uint32_t row : rows) dictionary_->encode(cells + row, 1, codes++);
    if (codes_.size() >= kValuesToDecide) keepDictionaryIfItPays();
  }

  void addDirectly(const StringRef* cells, Selection rows) {
    int64_t* lengths = lengths_.extend(rows.count);
    for (const uint32_t row : rows) {
      *lengths++ = cells[row].size();
      bytes_.append(cells[row].view());
    }
  }

  void notePositions(size_t group) override {
    dictionary_ ? groupStarts_.push_back(codes_.size()) : ColumnWriter::notePositions(group);
  }

  /// Visits the start of each row group so far, and its codes a batch at a time.
  void replay(auto onGroup, auto onCodes) const {
    for (size_t group = 0; group < groupStarts_.size(); ++group) {
      onGroup(group);
      const size_t end = group + 1 < groupStarts_.size() ? groupStarts_[group + 1] : codes_.size();
      for (size_t at = groupStarts_[group]; at < end; at += kBatchRows)
        onCodes(Selection{codes_.data() + at,
                          static_cast<uint32_t>(std::min<size_t>(end - at, kBatchRows))});
    }
  }

  void keepDictionaryIfItPays() {
    const std::vector<StringRef>& entries = dictionary_->entries();
    const double most = settings().dictionaryThreshold * static_cast<double>(codes_.size());
    if (!entries.empty() && static_cast<double>(entries.size()) <= most) return;
    replay([&](size_t group) { ColumnWriter::notePositions(group); },
           [&](Selection codes) { addDirectly(entries.data(), codes); });
    dictionary_.reset();
    codes_ = std::vector<uint32_t>();
  }

  ProtoWriter finishValues(StripeParts& parts) override {
    if (dictionary_) keepDictionaryIfItPays();
    ProtoWriter encoding =
        dictionary_ ? finishDictionary(parts) : ColumnWriter::finishValues(parts);
    startStripe();
    return encoding;
  }

  ProtoWriter finishDictionary(StripeParts& parts) {
    const std::vector<StringRef>& entries = dictionary_->entries();
    std::vector<uint32_t> sorted(entries.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::sort(sorted.begin(), sorted.end(),
              [&](uint32_t a, uint32_t b) { return entries[a].view() < entries[b].view(); });
    std::vector<uint32_t> ranks(entries.size());
    for (uint32_t rank = 0; rank < sorted.size(); ++rank) {
      ranks[sorted[rank]] = rank;
      addDirectly(entries.data(), {&sorted[rank], 1});
    }
    IntegerWriter data(settings().compression, false, !settings().isVersion11);
    replay([&](size_t group) { data.appendPosition(positionsOf(group)); },
           [&](Selection codes) {
             std::transform(codes.begin(), codes.end(), data.extend(codes.count),
                            [&](uint32_t code) { return ranks[code]; });
           });
    const size_t column = parts.encodings.size();
    parts.data.push_back({StreamKind::Data, column, data.finish()});
    parts.data.push_back({StreamKind::Length, column, lengths_.finish()});
    parts.data.push_back({StreamKind::DictionaryData, column, bytes_.finish()});
    return ProtoWriter().integer(1, directEncoding() + 1).integer(2, entries.size());
  }

  StreamWriter& bytes_ = makeStream<StreamWriter>(StreamKind::Data);
  IntegerWriter& lengths_ = makeIntegers(StreamKind::Length, false);
  std::optional<DictionaryEncoder<StringRef>> dictionary_;
  std::vector<uint32_t> codes_;
  /// Places in `codes_`.
  std::vector<size_t> groupStarts_;
};

}  // namespace

std::unique_ptr<ColumnWriter> makeStringWriter(const Type& type, const WriterSettings& settings) {
  return std::make_unique<StringWriter>(type, settings);
}

}  // namespace hqlc::orc

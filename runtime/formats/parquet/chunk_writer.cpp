#include "runtime/formats/parquet/chunk_writer.h"

#include "runtime/formats/codec.h"
#include "runtime/formats/columnar/dictionary_encoder.h"
#include "runtime/formats/parquet/page_reader.h"
#include "runtime/formats/parquet/thrift.h"
#include "runtime/formats/parquet/value_encoders.h"

namespace hqlc::parquet {
namespace {

/// Small pages stay in the cache, and let a reader pass over more of what it does not need.
constexpr size_t kEntriesPerPage = 16'384;

Codec codecOf(PageCodec codec) {
  switch (codec) {
    case PageCodec::Snappy: return Codec::Snappy;
    case PageCodec::Gzip: return Codec::Gzip;
    case PageCodec::Zstd: return Codec::Zstd;
    case PageCodec::Lz4: return Codec::HadoopLz4;
    case PageCodec::Lz4Raw: return Codec::Lz4;
    default: return Codec::None;
  }
}

/// The levels of one page. They take no room while they are all the same.
class Levels {
 public:
  void add(uint32_t level, size_t count) {
    if (count_ == 0) first_ = level;
    if (level != first_ || !levels_.empty()) {
      std::fill_n(extend(count), count, level);
    } else {
      count_ += count;
    }
  }
  /// Gives room for levels that may differ.
  uint32_t* extend(size_t count) {
    count_ += count;
    levels_.resize(count_, first_);
    return levels_.data() + count_ - count;
  }
  size_t count() const { return count_; }
  size_t bytes() const { return levels_.capacity() * sizeof(uint32_t); }

  /// Leaves no levels.
  void moveTo(std::string& page, uint32_t highest) {
    if (highest != 0) {
      std::string runs;
      levels_.empty() ? appendRepeatedRun(first_, count_, std::bit_width(highest), runs)
                      : appendHybrid(levels_.data(), count_, std::bit_width(highest), runs);
      appendLittle<uint32_t>(page, runs.size());
      page += runs;
    }
    levels_.clear();
    count_ = 0;
  }

 private:
  size_t count_ = 0;
  uint32_t first_ = 0;
  std::vector<uint32_t> levels_;
};

/// All that does not depend on the type of the cells.
class PageBuilder : public ChunkWriter {
 protected:
  PageBuilder(const SchemaNode& leaf, const ChunkOptions& options)
      : leaf_(leaf), options_(options) {}

  bool isPageFull() const {
    return definitions_.count() >= kEntriesPerPage || values_.size() >= options_.pageBytes;
  }

  size_t pageBytes() const {
    return chunk_.storedSize + values_.capacity() + codes_.capacity() * sizeof(uint32_t) +
           definitions_.bytes() + repetitions_.bytes();
  }

  /// With codes if there are any, or else with the plain values.
  void endDataPage(size_t dictionarySize) {
    const uint32_t entries = definitions_.count();
    if (entries == 0) return;
    thread_local std::string page;
    page.clear();
    repetitions_.moveTo(page, leaf_.repetitionLevel);
    definitions_.moveTo(page, leaf_.definitionLevel);
    const Encoding encoding = codes_.empty() ? Encoding::Plain : Encoding::PlainDictionary;
    if (!codes_.empty()) {
      const uint32_t width = std::max<uint32_t>(std::bit_width(dictionarySize - 1), 1);
      page.push_back(static_cast<char>(width));
      appendHybrid(codes_.data(), codes_.size(), width, page);
    } else if (leaf_.stored == StoredType::Boolean) {
      const std::vector<uint32_t> bits(values_.begin(), values_.end());
      packLittle(bits.data(), bits.size(), 1, page);
    } else {
      page += values_;
    }
    chunk_.plainPages += codes_.empty();
    chunk_.entries += entries;
    chunk_.dataPages.push_back(storedPage(PageType::Data, page, entries, encoding));
    codes_.clear();
    values_.clear();
  }

  std::string storedPage(PageType type, std::string_view plain, uint32_t entries,
                         Encoding encoding) {
    if (plain.size() > INT32_MAX / 2)
      fail("{} rows of '{}' take over 1 GB", kBatchRows, leaf_.name);
    thread_local std::string stored;
    stored.clear();
    compress(codecOf(options_.codec), plain, stored);
    std::string page;
    page.reserve(stored.size() + 48);
    ThriftWriter out(page);
    out.structElement([&] {
      out.int32(1, static_cast<int>(type));
      out.int32(2, static_cast<int64_t>(plain.size()));
      out.int32(3, static_cast<int64_t>(stored.size()));
      out.int32(4, static_cast<int32_t>(pageChecksum(stored)));
      out.structure(type == PageType::Data ? 5 : 7, [&] {
        out.int32(1, entries);
        out.int32(2, static_cast<int>(encoding));
        if (type != PageType::Data) return;
        out.int32(3, static_cast<int>(Encoding::Hybrid));
        out.int32(4, static_cast<int>(Encoding::Hybrid));
      });
    });
    chunk_.plainSize += page.size() + plain.size();
    page += stored;
    chunk_.storedSize += page.size();
    return page;
  }

  const SchemaNode& leaf_;
  ChunkOptions options_;
  Levels repetitions_;
  Levels definitions_;
  std::vector<uint32_t> codes_;
  std::string values_;
  WrittenChunk chunk_;
};

template <typename Cell>
class TypedChunkWriter final : public PageBuilder {
 public:
  TypedChunkWriter(const SchemaNode& leaf, const ChunkOptions& options)
      : PageBuilder(leaf, options), plain_(leaf) {
    if (options.dictionaryBytes != 0 && leaf.stored != StoredType::Boolean) dictionary_.emplace();
  }

  void addRows(const Vector& vector, Selection rows) override {
    alignas(16) char room[kBatchRows * sizeof(Cell)];
    uint32_t count = 0;
    for (const uint32_t row : rows) {
      std::memcpy(room + count * sizeof(Cell), vector.as<char>() + row * sizeof(Cell),
                  sizeof(Cell));
      count += 1 - vector.nulls[row];
    }
    if (count == rows.count) {
      definitions_.add(1, count);
    } else {
      uint32_t* levels = definitions_.extend(rows.count);
      for (const uint32_t row : rows) *levels++ = 1 - vector.nulls[row];
    }
    chunk_.nulls += rows.count - count;
    addValues(reinterpret_cast<const Cell*>(room), count);
  }

  void addEntry(uint32_t repetition, uint32_t definition, const Datum& value) override {
    repetitions_.add(repetition, 1);
    definitions_.add(definition, 1);
    chunk_.nulls += value.isNull;
    if (!value.isNull) pending_.push_back(value.as<Cell>());
  }

  void endRows() override {
    addValues(pending_.data(), pending_.size());
    pending_.clear();
    if (dictionary_ && isDictionaryWasted()) abandonDictionary();
    if (dictionary_ && dictionary_->plainBytes() > options_.dictionaryBytes) endDictionary();
    if (isPageFull()) endDataPage(dictionary_ ? dictionary_->entries().size() : 0);
  }

  size_t bufferedBytes() const override {
    return pageBytes() + (dictionary_ ? dictionary_->memory() : 0);
  }

  WrittenChunk finish() override {
    if (dictionary_) {
      chunk_.distinctValues = dictionary_->entries().size();
      const bool isMostlyDistinct =
          chunk_.dataPages.empty() && *chunk_.distinctValues * 4 >= codes_.size() * 3;
      isMostlyDistinct ? abandonDictionary() : endDictionary();
    }
    endDataPage(0);
    chunk_.minimum = plain_.end(false);
    chunk_.maximum = plain_.end(true);
    return std::move(chunk_);
  }

 private:
  void addValues(const Cell* cells, size_t count) {
    if (!dictionary_) return plain_.append(cells, count, values_);
    codes_.resize(codes_.size() + count);
    dictionary_->encode(cells, count, codes_.data() + codes_.size() - count);
  }

  /// Whether the first page shows so few repeats that the dictionary would outgrow its use.
  bool isDictionaryWasted() const {
    // Among n values drawn from d, about n * n / 2d are repeats.
    constexpr size_t kMostUsefulEntries = 80'000;
    const size_t count = codes_.size();
    return chunk_.dataPages.empty() && count >= kBatchRows &&
           (count - dictionary_->entries().size()) * 2 * kMostUsefulEntries < count * count;
  }

  void abandonDictionary() {
    std::vector<Cell> cells;
    cells.reserve(codes_.size());
    for (const uint32_t code : codes_) cells.push_back(dictionary_->entries()[code]);
    plain_.append(cells.data(), cells.size(), values_);
    codes_ = std::vector<uint32_t>();
    dictionary_.reset();
  }

  /// Later pages are plain.
  void endDictionary() {
    const std::vector<Cell>& entries = dictionary_->entries();
    endDataPage(entries.size());
    std::string page;
    plain_.append(entries.data(), entries.size(), page);
    if (!entries.empty())
      chunk_.dictionaryPage =
          storedPage(PageType::Dictionary, page, entries.size(), Encoding::PlainDictionary);
    dictionary_.reset();
  }

  PlainEncoder<Cell> plain_;
  std::optional<DictionaryEncoder<Cell>> dictionary_;
  std::vector<Cell> pending_;
};

}  // namespace

std::unique_ptr<ChunkWriter> makeChunkWriter(const SchemaNode& leaf, Physical physical,
                                             const ChunkOptions& options) {
  switch (physical) {
    case Physical::Bool: return std::make_unique<TypedChunkWriter<uint8_t>>(leaf, options);
    case Physical::Int32: return std::make_unique<TypedChunkWriter<int32_t>>(leaf, options);
    case Physical::Int64: return std::make_unique<TypedChunkWriter<int64_t>>(leaf, options);
    case Physical::Int128: return std::make_unique<TypedChunkWriter<__int128>>(leaf, options);
    case Physical::Float: return std::make_unique<TypedChunkWriter<float>>(leaf, options);
    case Physical::Double: return std::make_unique<TypedChunkWriter<double>>(leaf, options);
    default: return std::make_unique<TypedChunkWriter<StringRef>>(leaf, options);
  }
}

}  // namespace hqlc::parquet

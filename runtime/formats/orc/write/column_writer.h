#pragma once

#include "runtime/formats/orc/metadata.h"
#include "runtime/formats/orc/write/bloom_filter.h"
#include "runtime/formats/orc/write/column_statistics.h"
#include "runtime/formats/orc/write/stream_writers.h"
#include "runtime/formats/orc/write/writer_settings.h"

namespace hqlc::orc {

/// What the columns of a stripe give for it, in the order of their numbers.
struct StripeParts {
  struct Stream {
    StreamKind kind;
    size_t column;
    std::string bytes;
  };

  std::vector<Stream> indexes;
  std::vector<Stream> data;
  std::vector<ProtoWriter> encodings;
  ProtoWriter statistics;
};

/// Writes one node of the type tree. This class keeps its NULLs, statistics and index; a subclass
/// encodes its values, or hands their members to its children.
class ColumnWriter {
 public:
  ColumnWriter(Type type, const WriterSettings& settings)
      : type_(std::move(type)), settings_(settings), present_(settings.compression) {}
  virtual ~ColumnWriter() = default;

  const Type& type() const { return type_; }
  const std::vector<std::unique_ptr<ColumnWriter>>& children() const { return children_; }
  void useBloomFilter();
  /// At most kBatchRows rows.
  virtual void add(const Vector& vector, Selection rows);

  // None of these includes the children.
  void startGroup();
  void endGroup();
  void endStripe(StripeParts& parts);
  virtual size_t bufferedBytes() const;
  ProtoWriter fileStatistics() const { return file_.message(type_); }

 protected:
  /// For rows that are not NULL.
  virtual void addValues(const Vector& vector, Selection rows) = 0;
  /// Records where the values of a row group of this stripe begin.
  virtual void notePositions(size_t group);
  /// Adds the streams of values, and gives the ColumnEncoding.
  virtual ProtoWriter finishValues(StripeParts& parts);

  /// Streams must be made in the order in which the index has their positions.
  template <typename Writer, typename... Options>
  Writer& makeStream(StreamKind kind, Options... options) {
    streams_.emplace_back(kind, std::make_unique<Writer>(settings_.compression, options...));
    return static_cast<Writer&>(*streams_.back().second);
  }
  IntegerWriter& makeIntegers(StreamKind kind, bool isSigned);
  void addChild(std::unique_ptr<ColumnWriter> child) { children_.push_back(std::move(child)); }
  std::vector<uint64_t>& positionsOf(size_t group) { return groups_[group].positions; }
  const WriterSettings& settings() const { return settings_; }
  /// The number of ORC's direct encoding; the dictionary encoding has the next.
  uint32_t directEncoding() const { return hasVersion2Runs_ ? 2 : 0; }

 private:
  struct Group {
    std::vector<uint64_t> presentPositions;
    std::vector<uint64_t> positions;
    ColumnStatistics statistics;
  };

  ProtoWriter rowIndex(bool hasNull) const;

  const Type type_;
  const WriterSettings& settings_;
  BitWriter present_;
  std::vector<std::pair<StreamKind, std::unique_ptr<StreamWriter>>> streams_;
  bool hasVersion2Runs_ = false;
  std::vector<std::unique_ptr<ColumnWriter>> children_;
  /// Of this stripe.
  std::vector<Group> groups_;
  std::optional<BloomFilter> bloomFilter_;
  ProtoWriter bloomFilters_;
  ColumnStatistics file_;
};

/// Fails if ORC has no such type. The name is for that error.
std::unique_ptr<ColumnWriter> makeColumnWriter(std::string_view name, const Type& type,
                                               const WriterSettings& settings);
std::unique_ptr<ColumnWriter> makeStringWriter(const Type& type, const WriterSettings& settings);

}  // namespace hqlc::orc

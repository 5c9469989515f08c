#include "runtime/formats/orc/write/column_writer.h"

namespace hqlc::orc {

void ColumnWriter::useBloomFilter() {
  if (settings_.indexStride != 0 && !type_.isNested())
    bloomFilter_.emplace(settings_.indexStride, settings_.bloomFilterFalsePositives);
}

IntegerWriter& ColumnWriter::makeIntegers(StreamKind kind, bool isSigned) {
  hasVersion2Runs_ = !settings_.isVersion11;
  return makeStream<IntegerWriter>(kind, isSigned, hasVersion2Runs_);
}

void ColumnWriter::add(const Vector& vector, Selection rows) {
  uint32_t kept[kBatchRows];
  Selection values = rows;
  if (vector.nulls != kNoNulls) {
    values = {kept, 0};
    for (const uint32_t row : rows) {
      kept[values.count] = row;
      values.count += 1 - vector.nulls[row];
    }
  }
  ColumnStatistics& statistics = groups_.back().statistics;
  if (values.count == rows.count) {
    present_.addOnes(rows.count);
  } else {
    for (const uint32_t row : rows) present_.add(vector.nulls[row] == 0);
    statistics.addNull();
  }
  statistics.add(type_, vector, values);
  if (bloomFilter_) {
    for (const uint32_t row : values) bloomFilter_->add(type_, vector.at(row, type_.width()));
  }
  addValues(vector, values);
}

void ColumnWriter::startGroup() {
  present_.appendPosition(groups_.emplace_back().presentPositions);
  notePositions(groups_.size() - 1);
}

void ColumnWriter::notePositions(size_t group) {
  for (const auto& [kind, stream] : streams_) stream->appendPosition(positionsOf(group));
}

void ColumnWriter::endGroup() {
  if (bloomFilter_) bloomFilters_.message(1, bloomFilter_->takeMessage());
}

ProtoWriter ColumnWriter::finishValues(StripeParts& parts) {
  for (const auto& [kind, stream] : streams_)
    parts.data.push_back({kind, parts.encodings.size(), stream->finish()});
  return ProtoWriter().integer(1, directEncoding());
}

ProtoWriter ColumnWriter::rowIndex(bool hasNull) const {
  ProtoWriter index;
  for (const Group& group : groups_) {
    std::vector<uint64_t> positions = hasNull ? group.presentPositions : std::vector<uint64_t>();
    positions.insert(positions.end(), group.positions.begin(), group.positions.end());
    index.message(1,
                  ProtoWriter().integers(1, positions).message(2, group.statistics.message(type_)));
  }
  return index;
}

void ColumnWriter::endStripe(StripeParts& parts) {
  const size_t column = parts.encodings.size();
  ColumnStatistics stripe;
  for (const Group& group : groups_) stripe.merge(group.statistics);
  file_.merge(stripe);
  parts.statistics.message(1, stripe.message(type_));

  std::string present = present_.finish();
  if (stripe.hasNull()) parts.data.push_back({StreamKind::Present, column, std::move(present)});
  ProtoWriter encoding = finishValues(parts);
  const auto addIndex = [&](StreamKind kind, const ProtoWriter& index) {
    parts.indexes.push_back({kind, column, compressed(settings_.compression, index.text())});
  };
  if (settings_.indexStride != 0) addIndex(StreamKind::RowIndex, rowIndex(stripe.hasNull()));
  if (bloomFilter_) {
    addIndex(StreamKind::BloomFilter, std::exchange(bloomFilters_, {}));
    encoding.integer(3, 1);  // Strings are hashed as UTF-8, and timestamps in UTC.
  }
  parts.encodings.push_back(std::move(encoding));
  groups_.clear();
}

size_t ColumnWriter::bufferedBytes() const {
  size_t bytes = present_.bytes() + bloomFilters_.text().size() + groups_.size() * sizeof(Group);
  for (const auto& [kind, stream] : streams_) bytes += stream->bytes();
  return bytes;
}

}  // namespace hqlc::orc

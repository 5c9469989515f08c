#include "runtime/formats/orc/decoder.h"

#include "runtime/formats/columnar/spread_over_nulls.h"

namespace hqlc::orc {

void Decoder::open(const StripeSource& source) {
  index_.clear();
  hasPresent_ = encoding(source).stream(StreamKind::Present).size != 0;
  if (hasPresent_) openStream(source, StreamKind::Present, present_.restart());
  openValues(source);
}

void Decoder::seek(const StripeSource& source, size_t group) {
  if (index_.empty()) index_ = readRowIndex(source.input, source.footer, encoding(source));
  if (group >= index_.size()) failDamaged("the row index lacks a row group");
  Positions positions(index_[group].positions);
  if (hasPresent_) present_.seek(positions);
  seekValues(positions);
  seekChildren(source, group);
}

void Decoder::skip(uint64_t count) {
  if (count != 0) skipValues(hasPresent_ ? present_.skip(count) : count);
}

ColumnData Decoder::read(uint32_t count, Selection wanted) {
  const size_t room = std::max(count, kBatchRows);
  nulls_.reserve(room);
  auto* nulls = nulls_.as<uint8_t>();
  const uint32_t values = hasPresent_ ? present_.read(nulls, count, true) : count;
  const size_t width = dictionary() != nullptr ? sizeof(uint32_t) : type_.width();
  cells_.reserve(room * width);
  madeNull_.clear();
  readValues(cells_.data(), values, values == count ? wanted : Selection());
  if (values == count && madeNull_.empty() && count <= kBatchRows)
    return {{cells_.data()}, dictionary()};

  if (!hasPresent_) std::memset(nulls, 0, count);
  spreadOverNulls(cells_.data(), width, nulls, count, values);
  applyMadeNulls(count);
  std::memset(nulls + count, 0, room - count);
  return {{cells_.data(), nulls}, dictionary()};
}

void Decoder::applyMadeNulls(uint32_t count) {
  auto* nulls = nulls_.as<uint8_t>();
  auto next = madeNull_.begin();
  for (uint32_t entry = 0, value = 0; entry < count && next != madeNull_.end(); ++entry) {
    if (nulls[entry] != 0 || value++ != *next) continue;
    nulls[entry] = 1;
    ++next;
  }
}

void Decoder::openStream(const StripeSource& source, StreamKind kind, Stream& stream) const {
  stream.open(source.input, source.footer.compression, encoding(source).stream(kind));
}

void Decoder::openIntegers(const StripeSource& source, StreamKind kind, Sign sign,
                           IntegerDecoder& decoder) const {
  openStream(source, kind, decoder.restart(sign, encoding(source).hasVersion2Runs));
}

}  // namespace hqlc::orc

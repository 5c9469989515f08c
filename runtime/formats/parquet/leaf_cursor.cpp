#include "runtime/formats/parquet/leaf_cursor.h"

namespace hqlc::parquet {

void LeafCursor::refill() {
  if (entriesRead_ == reader_.page().end) {
    reader_.moveTo(entriesRead_);
    valuesRead_ = 0;
  }
  const uint64_t first = entriesRead_ - reader_.page().begin;
  size_ = std::min<uint64_t>(kAtOnce, reader_.page().end - entriesRead_);
  reader_.definitions().read(first, size_, definitions_);
  reader_.repetitions().read(first, size_, repetitions_);
  const uint32_t defined = reader_.leaf().definitionLevel;
  uint32_t values = 0;
  for (uint32_t entry = 0, size = size_; entry < size; ++entry) {
    valueAt_[entry] = values;
    values += definitions_[entry] == defined ? 1 : 0;
  }
  if (reader_.dictionary() != nullptr) {
    reader_.readCodes({values, valuesRead_}, codes_);
    data_ = {{codes_}, reader_.dictionary()};
  } else {
    reader_.readValues({values, valuesRead_}, cells_.data<char>());
    data_ = {{cells_.data<char>()}};
  }
  entriesRead_ += size_;
  valuesRead_ += values;
  next_ = 0;
  hasMembers_ = false;
}

void LeafCursor::findMembers() {
  const uint32_t defined = reader_.leaf().definitionLevel;
  const size_t width = cells_.width();
  const bool isBytes = decoder().type().physical() == Physical::Bytes;
  const Dictionary* dictionary = data_.dictionary;
  const auto* cells = static_cast<const char*>(dictionary ? dictionary->values : data_.vector.data);
  size_t bytes = 0;
  for (uint32_t entry = 0, size = size_; entry < size; ++entry) {
    Member member;
    if (definitions_[entry] == defined) {
      const char* cell = cells + width * (dictionary ? codes_[valueAt_[entry]] : valueAt_[entry]);
      member = isBytes ? reinterpret_cast<const StringRef*>(cell)->view() : Member(cell, width);
    }
    members_[entry] = member;
    bytesBefore_[entry + 1] = bytes += member.size();
  }
  hasMembers_ = true;
}

}  // namespace hqlc::parquet

#include "server/hiveserver2/result_spool.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <filesystem>

#include "common/values/text.h"
#include "hiveserver2_types.h"

// A cell is a byte that is 1 for NULL; then, if it is 0, a number as the protocol types it, or the
// length and bytes of a text.
namespace hqlc::server {
namespace {

constexpr size_t kMemoryBytes = size_t{128} << 10;
constexpr uint64_t kMaxSpoolGigabytes = 16;
constexpr uint64_t kMaxFetchBytes = uint64_t{4} << 20;
constexpr int64_t kMaxFetchRows = 100'000;

template <typename T>
void put(std::string& out, T number) {
  out.append(reinterpret_cast<const char*>(&number), sizeof number);
}

/// Hive sends a FLOAT as the DOUBLE with the same digits, so that 0.1 stays 0.1.
double widened(float value) {
  char digits[32];
  double result = 0;
  std::from_chars(digits, std::to_chars(digits, std::end(digits), value).ptr, result);
  return result;
}

void putText(std::string& out, const Type& type, const Datum& cell, bool trimsPadding) {
  const size_t lengthAt = out.size();
  put<uint32_t>(out, 0);
  const size_t start = out.size();
  appendText(out, type, cell);
  while (trimsPadding && out.size() > start && out.back() == ' ') out.pop_back();
  const uint32_t length = out.size() - start;
  std::memcpy(&out[lengthAt], &length, sizeof length);
}

/// Chooses the member of the union that carries the type.
void visitColumn(TypeKind kind, hs2::ColumnValues& column, const auto& visit) {
  auto& isSet = column.__isset;
  switch (kind) {
    case TypeKind::Boolean: isSet.booleans = true; return visit(column.booleans);
    case TypeKind::TinyInt: isSet.bytes = true; return visit(column.bytes);
    case TypeKind::SmallInt: isSet.shorts = true; return visit(column.shorts);
    case TypeKind::Int: isSet.ints = true; return visit(column.ints);
    case TypeKind::BigInt: isSet.longs = true; return visit(column.longs);
    case TypeKind::Float:
    case TypeKind::Double: isSet.doubles = true; return visit(column.doubles);
    case TypeKind::Binary: isSet.binaries = true; return visit(column.binaries);
    default: isSet.strings = true; return visit(column.strings);
  }
}

}  // namespace

void ResultSpool::encode(std::string& out, const Batch& batch) const {
  for (uint32_t row = 0; row < batch.rows; ++row) {
    for (size_t i = 0; i < schema_.columns.size(); ++i) {
      encode(out, i, batch.columns[i].at(row, schema_.columns[i].type.width()));
    }
  }
}

void ResultSpool::encode(std::string& out, size_t column, const Datum& cell) const {
  out += static_cast<char>(cell.isNull);
  if (cell.isNull) return;
  const Type& type = schema_.columns[column].type;
  switch (type.kind()) {
    case TypeKind::Boolean: return put(out, cell.as<bool>());
    case TypeKind::TinyInt: return put(out, static_cast<int8_t>(cell.as<int32_t>()));
    case TypeKind::SmallInt: return put(out, static_cast<int16_t>(cell.as<int32_t>()));
    case TypeKind::Int: return put(out, cell.as<int32_t>());
    case TypeKind::BigInt: return put(out, cell.as<int64_t>());
    case TypeKind::Float: return put(out, widened(cell.as<float>()));
    case TypeKind::Double: return put(out, cell.as<double>());
    default: return putText(out, type, cell, schema_.isListing);
  }
}

void ResultSpool::add(std::string_view rows) {
  tail_ += rows;
  if (tail_.size() > kMemoryBytes) flush();
}

void ResultSpool::flush() {
  if (spooledBytes_ + tail_.size() > kMaxSpoolGigabytes << 30) {
    fail("the result is over {} GB: add a LIMIT, or write it to a table", kMaxSpoolGigabytes);
  }
  if (!file_)
    file_ = std::make_unique<ScratchFile>(std::filesystem::temp_directory_path().string());
  file_->write(spooledBytes_, tail_);
  spooledBytes_ += tail_.size();
  std::string().swap(tail_);
}

/// No cell lies partly in the file and partly in the tail, since rows are added whole.
std::string_view ResultSpool::take(size_t bytes) {
  const uint64_t start = std::exchange(position_, position_ + bytes);
  if (start >= spooledBytes_) return {tail_.data() + (start - spooledBytes_), bytes};
  if (start < windowStart_ || position_ > windowStart_ + window_.size()) {
    windowStart_ = start;
    window_.resize(std::min<uint64_t>(std::max(bytes, kMemoryBytes), spooledBytes_ - start));
    file_->read(start, window_.data(), window_.size());
  }
  return {window_.data() + (start - windowStart_), bytes};
}

template <typename T>
T ResultSpool::takeNumber() {
  T number{};
  std::memcpy(&number, take(sizeof number).data(), sizeof number);
  return number;
}

template <typename Column>
void ResultSpool::takeCell(Column& column) {
  using Cell = decltype(column.values)::value_type;
  const size_t row = column.values.size();
  if (row % 8 == 0) column.nulls += '\0';
  if (takeNumber<bool>()) {
    column.nulls.back() = static_cast<char>(column.nulls.back() | 1 << row % 8);
    column.values.emplace_back();
  } else if constexpr (std::is_same_v<Cell, std::string>) {
    column.values.emplace_back(take(takeNumber<uint32_t>()));
  } else {
    column.values.push_back(takeNumber<Cell>());
  }
}

void ResultSpool::fetch(int64_t maxRows, hs2::RowSet& rows) {
  const auto forEachColumn = [&](const auto& visit) {
    for (size_t i = 0; i < rows.columns.size(); ++i)
      visitColumn(schema_.columns[i].type.kind(), rows.columns[i], visit);
  };
  rows.firstRow = rowsFetched_;
  rows.columns.resize(schema_.columns.size());
  forEachColumn([](const auto&) {});  // Even an empty column has a type.
  const int64_t lastRow = rowsFetched_ + std::clamp<int64_t>(maxRows, 1, kMaxFetchRows);
  const uint64_t lastByte = position_ + kMaxFetchBytes;
  for (; rowsFetched_ < lastRow && position_ < lastByte && hasMoreRows(); ++rowsFetched_) {
    forEachColumn([&](auto& column) { takeCell(column); });
  }
}

void ResultSpool::rewind() {
  position_ = 0;
  rowsFetched_ = 0;
}

}  // namespace hqlc::server

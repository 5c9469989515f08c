#pragma once

#include <cmath>

#include "common/values/calendar.h"
#include "runtime/formats/columnar/bit_packing.h"
#include "runtime/formats/parquet/encodings.h"
#include "runtime/formats/parquet/values.h"

namespace hqlc::parquet {

/// Encodes cells as plain values, booleans as a byte each, and notes the least and greatest.
template <typename Cell>
class PlainEncoder {
 public:
  explicit PlainEncoder(const SchemaNode& leaf) : leaf_(leaf), width_(plainWidth(leaf)) {}

  void append(const Cell* cells, size_t count, std::string& out) {
    if (count == 0) return;
    noteEnds(cells, count);
    encode(cells, count, out);
  }

  /// The least or greatest as a plain value, if it is worth recording.
  std::optional<std::string> end(bool greatest) const {
    if (!hasEnds_ || hasNaN_ || leaf_.stored == StoredType::Int96) return std::nullopt;
    End value = greatest ? greatest_ : least_;
    if constexpr (kIsString) {
      constexpr size_t kLongestEnd = 256;
      return std::max(least_.size(), greatest_.size()) <= kLongestEnd ? std::optional(value)
                                                                      : std::nullopt;
    } else {
      if constexpr (std::is_floating_point_v<Cell>) {
        if (value == 0) value = greatest ? 0.0F : -0.0F;  // The ends must cover both zeros.
      }
      std::string bytes;
      encode(&value, 1, bytes);
      return bytes;
    }
  }

 private:
  static constexpr bool kIsString = std::is_same_v<Cell, StringRef>;
  using End = std::conditional_t<kIsString, std::string, Cell>;

  void noteEnds(const Cell* cells, size_t count) {
    const auto at = [&](size_t i) {
      if constexpr (kIsString) {
        return cells[i].view();
      } else {
        return cells[i];
      }
    };
    auto least = at(0);
    auto greatest = least;
    bool hasNaN = false;
    for (size_t i = 0; i < count; ++i) {
      least = isLess(at(i), least) ? at(i) : least;
      greatest = isLess(greatest, at(i)) ? at(i) : greatest;
      if constexpr (std::is_floating_point_v<Cell>) hasNaN |= std::isnan(cells[i]);
    }
    if (!hasEnds_ || least < least_) least_ = least;
    if (!hasEnds_ || greatest > greatest_) greatest_ = greatest;
    hasEnds_ = true;
    hasNaN_ |= hasNaN;
  }

  template <typename T>
  static bool isLess(T a, T b) {
    if constexpr (kIsString) {
      // Most strings differ in their first eight bytes, which needs no call.
      if (a.size() >= 8 && b.size() >= 8) {
        const uint64_t left = __builtin_bswap64(loadLittle<uint64_t>(a.data()));
        const uint64_t right = __builtin_bswap64(loadLittle<uint64_t>(b.data()));
        if (left != right) return left < right;
      }
    }
    return a < b;
  }

  void encode(const Cell* cells, size_t count, std::string& out) const {
    if constexpr (kIsString) {
      encodeStrings(cells, count, out);
    } else if (leaf_.stored != StoredType::FixedBytes && leaf_.stored != StoredType::Int96) {
      out.append(reinterpret_cast<const char*>(cells), count * sizeof(Cell));
    } else if constexpr (!std::is_floating_point_v<Cell> && sizeof(Cell) >= 8) {
      // Each store is wider than its value, and the next overwrites the excess.
      const size_t end = out.size() + count * width_;
      out.resize(end + sizeof(Int128));
      char* next = out.data() + end - count * width_;
      for (size_t i = 0, width = width_; i < count; ++i, next += width)
        leaf_.stored == StoredType::Int96 ? storeTimestamp(cells[i], next)
                                          : storeDecimal(cells[i], width, next);
      out.resize(end);
    }
  }

  static void encodeStrings(const StringRef* cells, size_t count, std::string& out) {
    size_t end = out.size();
    const size_t start = end;
    for (size_t i = 0; i < count; ++i) end += sizeof(uint32_t) + cells[i].size();
    out.resize(end + sizeof(StringRef));
    char* next = out.data() + start;
    for (size_t i = 0; i < count; next += sizeof(uint32_t) + cells[i++].size()) {
      std::memcpy(next, &cells[i], sizeof(StringRef));  // A short string is its own plain form.
      if (!cells[i].isInline())
        std::memcpy(next + sizeof(uint32_t), cells[i].data(), cells[i].size());
    }
    out.resize(end);
  }

  static void storeDecimal(Cell value, size_t width, char* out) {
    const Cell first = value << (8 * (sizeof(Cell) - width));
    for (size_t word = 0; word < sizeof(Cell) / 8; ++word) {
      const uint64_t swapped = __builtin_bswap64(first >> (8 * sizeof(Cell) - 64 * (word + 1)));
      std::memcpy(out + 8 * word, &swapped, sizeof swapped);
    }
  }

  static void storeTimestamp(Int128 timestamp, char* out) {
    const int32_t days = daysOfTimestamp(timestamp);
    const auto nanos = static_cast<int64_t>(timestamp - timestampOfDays(days));
    const auto julianDay = static_cast<int32_t>(days + kJulianDayOf1970);
    std::memcpy(out, &nanos, sizeof nanos);
    std::memcpy(out + sizeof nanos, &julianDay, sizeof julianDay);
  }

  const SchemaNode& leaf_;
  size_t width_;
  bool hasEnds_ = false;
  bool hasNaN_ = false;
  End least_{};
  End greatest_{};
};

}  // namespace hqlc::parquet

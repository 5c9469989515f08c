#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "common/short_bytes.h"

namespace hqlc {

/// Aligned to 8 bytes only, since rows and arenas promise no more.
using Int128 __attribute__((aligned(8))) = __int128;

/// Bytes that someone else owns, or up to 12 held inline. Unused inline bytes are zero and longer
/// strings keep their first four bytes, so the two words decide most comparisons.
class StringRef {
 public:
  static constexpr size_t kInline = 12;

  StringRef() = default;
  explicit StringRef(std::string_view text) {
    const size_t size = text.size();
    const char* data = text.data();
    if (size > kInline) {
      head_ = size | load<uint32_t>(data) << 32;
      tail_ = reinterpret_cast<uintptr_t>(data);
    } else if (size >= 4) {
      head_ = size | load<uint32_t>(data) << 32;
      // Overlapping loads cover the rest without reading past the end.
      tail_ = size >= 8 ? load<uint64_t>(data + size - 8) >> (8 * (kInline - size))
                        : load<uint32_t>(data + size - 4) >> (8 * (8 - size));
    } else if (size > 0) {
      const auto byte = [&](size_t at) { return load<uint8_t>(data + at) << (32 + 8 * at); };
      head_ = size | byte(0) | byte(size / 2) | byte(size - 1);
    }
  }
  /// Branch-free, for text with 12 readable bytes from its start, such as any inside a Block.
  static StringRef fromPadded(const char* data, uint32_t size) {
    static constexpr uint8_t kMask[] = {255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
                                        0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0};
    const uint8_t* mask = kMask + (size < kInline ? kInline - size : 0);
    const uint64_t inlined = load<uint64_t>(data + 4) & load<uint64_t>(mask + 4);
    StringRef result;
    result.head_ = size | (load<uint32_t>(data) & load<uint32_t>(mask)) << 32;
    result.tail_ = size > kInline ? reinterpret_cast<uintptr_t>(data) : inlined;
    return result;
  }

  uint32_t size() const { return static_cast<uint32_t>(head_); }
  bool isInline() const { return size() <= kInline; }
  /// Points into this object when the string is inline.
  const char* data() const& {
    return isInline() ? reinterpret_cast<const char*>(this) + 4
                      : reinterpret_cast<const char*>(tail_);
  }
  std::string_view view() const& { return {data(), size()}; }
  void data() const&& = delete;
  void view() const&& = delete;
  /// Tells a string that is not inline where its bytes have moved.
  void relocate(const char* data) { tail_ = reinterpret_cast<uintptr_t>(data); }

  bool operator==(const StringRef& other) const {
    return head_ == other.head_ &&
           (tail_ == other.tail_ || (!isInline() && equalBytes(data(), other.data(), size())));
  }

 private:
  template <typename T>
  static uint64_t load(const void* from) {
    T word;
    std::memcpy(&word, from, sizeof word);
    return word;
  }

  uint64_t head_ = 0;
  uint64_t tail_ = 0;
};

/// One value of a type that the context knows, in its physical form: bool, int32_t, int64_t,
/// Int128, float, double or StringRef. It owns nothing. Generated code relies on this layout.
struct Datum {
  /// Only the first `width` bytes of a value that is not NULL mean anything.
  StringRef storage;
  bool isNull = true;

  template <typename T>
  static Datum of(T value) {
    static_assert(sizeof(T) <= sizeof(StringRef));
    Datum datum;
    std::memcpy(static_cast<void*>(&datum.storage), &value, sizeof value);
    datum.isNull = false;
    return datum;
  }
  static Datum ofBytes(std::string_view bytes) { return {StringRef(bytes), false}; }
  /// From `width` bytes that hold the physical form.
  static Datum load(const void* cell, size_t width) {
    Datum datum = of(false);
    copyCell(&datum.storage, cell, width);
    return datum;
  }
  void store(void* cell, size_t width) const { copyCell(cell, &storage, width); }

  template <typename T>
  T as() const {
    T value;
    std::memcpy(static_cast<void*>(&value), &storage, sizeof value);
    return value;
  }
  /// Valid only while this datum is, since short strings lie inside it.
  std::string_view bytes() const& { return storage.view(); }
  void bytes() const&& = delete;

 private:
  static void copyCell(void* to, const void* from, size_t width) {
    switch (width) {
      case 1: std::memcpy(to, from, 1); break;
      case 4: std::memcpy(to, from, 4); break;
      case 8: std::memcpy(to, from, 8); break;
      default: std::memcpy(to, from, 16); break;
    }
  }
};

}  // namespace hqlc

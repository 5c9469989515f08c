#pragma once

#include <vector>

#include "common/memory.h"
#include "common/values/datum.h"
#include "runtime/formats/bytes.h"

namespace hqlc {

/// Numbers distinct cells in the order in which they first appear.
template <typename Cell>
class DictionaryEncoder {
 public:
  const std::vector<Cell>& entries() const { return entries_; }
  /// About the size of the entries as plain values.
  size_t plainBytes() const { return entries_.size() * sizeof(Cell) + stringBytes_; }
  size_t memory() const { return plainBytes() + slots_.size() * sizeof(uint32_t); }

  /// Keeps room for about as many entries as there were.
  void clear() {
    for (; slots_.size() > std::max<size_t>(16 * entries_.size(), 1 << kFirstBits); ++shift_)
      slots_.resize(slots_.size() / 2);
    std::fill(slots_.begin(), slots_.end(), kEmpty);
    entries_.clear();
    strings_.reset();
    stringBytes_ = 0;
  }

  void encode(const Cell* cells, size_t count, uint32_t* codes) {
    for (size_t i = 0; i < count; ++i) {
      size_t slot = hash(cells[i]) >> shift_;
      while (slots_[slot] != kEmpty && !isSame(entries_[slots_[slot]], cells[i]))
        slot = (slot + 1) & (slots_.size() - 1);
      codes[i] = slots_[slot] != kEmpty ? slots_[slot] : add(cells[i], slot);
    }
  }

 private:
  static constexpr uint32_t kEmpty = UINT32_MAX;
  static constexpr int kFirstBits = 6;
  static constexpr bool kIsString = std::is_same_v<Cell, StringRef>;

  /// Floating-point numbers go by their bits, so that NaN and -0 survive.
  static bool isSame(const Cell& a, const Cell& b) {
    if constexpr (kIsString) {
      return a == b;
    } else {
      return std::memcmp(&a, &b, sizeof a) == 0;
    }
  }

  static uint64_t mix(uint64_t state, uint64_t word) {
    const auto product = static_cast<unsigned __int128>(state ^ word) * 0x9E3779B97F4A7C15;
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }

  static uint64_t hash(const Cell& cell) {
    uint64_t words[2] = {};
    std::memcpy(words, &cell, sizeof cell);
    if constexpr (kIsString) {
      if (!cell.isInline()) {
        const char* last = cell.data() + cell.size() - 8;
        for (const char* next = cell.data(); next < last; next += 8)
          words[0] = mix(words[0], loadLittle<uint64_t>(next));
        words[1] = loadLittle<uint64_t>(last);
      }
    }
    return sizeof(Cell) <= 8 ? mix(0, words[0]) : mix(mix(0, words[0]), words[1]);
  }

  [[gnu::noinline]] uint32_t add(Cell cell, size_t slot) {
    if constexpr (kIsString) {
      if (!cell.isInline()) {
        cell.relocate(strings_.copy(cell.view()).data());
        stringBytes_ += cell.size();
      }
    }
    slots_[slot] = entries_.size();
    entries_.push_back(cell);
    // A sparse table saves mispredicted probes, but only a small one can afford it.
    if (entries_.size() * (slots_.size() < 1024 ? 8 : 3) > slots_.size()) grow();
    return entries_.size() - 1;
  }

  void grow() {
    slots_.assign(slots_.size() * 2, kEmpty);
    --shift_;
    for (uint32_t code = 0; code < entries_.size(); ++code) {
      size_t slot = hash(entries_[code]) >> shift_;
      while (slots_[slot] != kEmpty) slot = (slot + 1) & (slots_.size() - 1);
      slots_[slot] = code;
    }
  }

  std::vector<Cell> entries_;
  std::vector<uint32_t> slots_ = std::vector<uint32_t>(1 << kFirstBits, kEmpty);
  int shift_ = 64 - kFirstBits;
  Arena strings_;
  size_t stringBytes_ = 0;
};

}  // namespace hqlc

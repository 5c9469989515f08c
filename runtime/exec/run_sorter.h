#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "runtime/exec/sort_key.h"

namespace hqlc {

/// A stable sort on eight bytes of the keys at a time, most significant first. A row starts with
/// its key, as a StringRef.
class RunSorter {
 public:
  struct Entry {
    /// Some bytes of the key.
    uint64_t word;
    const char* row;
  };

  static Entry entryOf(const char* row) { return {wordAt(sortKeyOf(row), 0), row}; }

  size_t size() const { return size_; }

  void add(std::span<char* const> rows) {
    entries_.reserve((size_ + rows.size()) * sizeof(Entry), size_ * sizeof(Entry));
    Entry* next = entries_.as<Entry>() + size_;
    // The first word is taken now, while the row is in the cache.
    for (const char* row : rows) *next++ = entryOf(row);
    size_ += rows.size();
  }

  /// Whether the rows that were last taken needed no sorting.
  bool wasSorted() const { return wasSorted_; }

  /// The addresses of the rows in order. Leaves no rows.
  Block takeSorted() {
    const std::span entries(entries_.as<Entry>(), std::exchange(size_, 0));
    wasSorted_ = !sort(entries);
    Block rows(entries.size() * sizeof(char*));
    std::transform(entries.begin(), entries.end(), rows.as<const char*>(),
                   [](const Entry& entry) { return entry.row; });
    return rows;
  }

  /// For entries that lie elsewhere. False if they were in order already.
  bool sort(std::span<Entry> entries) {
    const auto isLess = [](const Entry& a, const Entry& b) {
      return a.word != b.word ? a.word < b.word
                              : compareKeys(sortKeyOf(a.row), sortKeyOf(b.row), 8) < 0;
    };
    if (std::is_sorted(entries.begin(), entries.end(), isLess)) return false;
    entries.size() <= kFewEntries ? insertionSort(entries, isLess) : sortByWords(entries);
    return true;
  }

 private:
  static constexpr size_t kTinyPart = 4;
  static constexpr size_t kFewEntries = 32;

  void sortByWords(std::span<Entry> entries) {
    spare_.reserve(entries.size_bytes());
    pending_ = {{entries, 0}};
    while (!pending_.empty()) {
      const auto [part, depth] = pending_.back();
      pending_.pop_back();
      if (part.size() <= kTinyPart) {
        sortByKey(part, depth);
        continue;
      }
      if (depth != 0 && !loadWords(part, depth)) continue;
      sortByWord(part);
      for (size_t begin = 0, end = 0; begin < part.size(); begin = end) {
        while (++end < part.size() && part[end].word == part[begin].word) {
        }
        if (end - begin > 1) pending_.emplace_back(part.subspan(begin, end - begin), depth + 8);
      }
    }
  }

  void sortByKey(std::span<Entry> part, size_t depth) const {
    insertionSort(part, [&](const Entry& a, const Entry& b) {
      return compareKeys(sortKeyOf(a.row), sortKeyOf(b.row), depth) < 0;
    });
  }

  /// False if the keys, which are equal so far, have ended.
  bool loadWords(std::span<Entry> part, size_t depth) const {
    if (part.empty() || sortKeyOf(part[0].row).size() <= depth) return false;
    constexpr size_t kAhead = 32;
    for (size_t index = 0; index < part.size(); ++index) {
      if (index + kAhead < part.size()) {
        __builtin_prefetch(part[index + kAhead].row);
        __builtin_prefetch(sortKeyOf(part[index + kAhead / 2].row).data() + depth);
      }
      part[index].word = wordAt(sortKeyOf(part[index].row), depth);
    }
    return true;
  }

  void sortByWord(std::span<Entry> part) {
    if (part.size() <= kFewEntries)
      return insertionSort(part, [](const Entry& a, const Entry& b) { return a.word < b.word; });
    uint64_t differing = 0;
    for (const Entry& entry : part) differing |= entry.word ^ part[0].word;
    if (differing == 0) return;
    const int shift = std::max(0, 56 - std::countl_zero(differing));
    std::array<uint32_t, 256> ends{};
    for (const Entry& entry : part) ++ends[entry.word >> shift & 255];
    uint32_t total = 0;
    for (uint32_t& end : ends) total += std::exchange(end, total);
    auto* spare = spare_.as<Entry>();
    for (const Entry& entry : part) spare[ends[entry.word >> shift & 255]++] = entry;
    std::copy_n(spare, part.size(), part.begin());
    uint32_t begin = 0;
    for (const uint32_t end : ends) {
      if (end - begin > 1) sortByWord(part.subspan(begin, end - begin));
      begin = end;
    }
  }

  static void insertionSort(std::span<Entry> part, const auto& isLess) {
    for (size_t next = 1; next < part.size(); ++next) {
      const Entry entry = part[next];
      size_t at = next;
      for (; at > 0 && isLess(entry, part[at - 1]); --at) part[at] = part[at - 1];
      part[at] = entry;
    }
  }

  Block entries_;
  size_t size_ = 0;
  bool wasSorted_ = false;
  Block spare_;
  std::vector<std::pair<std::span<Entry>, size_t>> pending_;
};

}  // namespace hqlc

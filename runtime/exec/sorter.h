#pragma once

#include <optional>

#include <span>
#include "runtime/exec/sort_key.h"
#include "runtime/rows/row_collector.h"

namespace hqlc {

class CutOff;

struct SortSpec {
  struct Key {
    /// A column of the input batches.
    size_t column;
    Type type;
    SortOrder order;
    /// Whether the sorted rows get this column, after the payload, back out of the key.
    bool isRestored = false;
  };

  /// The first columns of the input batches, which are kept.
  std::vector<Type> payload;
  std::vector<Key> keys;
  /// How many of the keys are a window's PARTITION BY. No morsel starts inside a partition.
  std::optional<size_t> partitionKeys;
  /// Rows after this many, in each partition if there are any, may be dropped.
  std::optional<uint64_t> limit;
  /// If set, it is told the first key of the rows that have fallen past the limit.
  CutOff* cutOff = nullptr;
};

/// Each worker sorts cache-sized runs and copies them into order, so that they can spill when
/// memory is tight. Its last run, often the only one, stays where it is, with a list of addresses.
/// Reading merges the runs: a morsel is a range of keys, so merging is parallel too. One worker's
/// equal rows keep their order.
class Sorter : public BatchSink {
 public:
  /// How far ahead of a pass over scattered rows they are prefetched.
  static constexpr size_t kRowsAhead = 16;

  /// The rows of one morsel, in order.
  class Reader {
   public:
    explicit Reader(const Sorter& sorter);
    ~Reader();
    void start(size_t morsel);
    /// Null at the end. The row stays in memory until `release`.
    const char* next();
    /// Lets go of the rows given so far, except the last.
    void release();
    /// The memory that `release` would free.
    size_t unreleasedBytes() const { return passedBytes_; }

   private:
    struct Position;
    using Word = unsigned __int128;

    Position positionIn(size_t run, std::string_view begin);
    void turnPage(Position& position);
    void advance(Position& position);
    Word wordOf(const Position& position) const;
    bool isBefore(uint32_t first, uint32_t second) const;

    uint32_t playMatches(size_t node);

    const Sorter& sorter_;
    std::vector<Position> positions_;
    /// For each, its key's first bytes after those that the whole morsel shares; all ones at the
    /// end.
    std::vector<Word> words_;
    /// A tournament among the positions: each inner node holds the loser of its match.
    std::vector<uint32_t> losers_;
    uint32_t winner_ = 0;
    /// How many first bytes all the morsel's keys have in common.
    size_t shared_ = 0;
    const std::string* end_ = nullptr;
    std::vector<Block> passed_;
    size_t passedBytes_ = 0;
    bool winnerWasGiven_ = false;
  };

  Sorter(SortSpec spec, SpillSpace& spill);
  ~Sorter() override;

  void consume(size_t worker, size_t morsel, const Batch& batch) override;
  void finish() override;

  /// The key, for windows the length of its partition part, then the payload columns.
  const RowLayout& layout() const { return layout_; }
  size_t morselCount() const { return runs_.empty() ? 0 : splitters_.size() + 1; }
  const SortSpec& spec() const { return spec_; }
  SpillSpace& spill() const { return spill_; }
  size_t rowCount() const;
  size_t bytes() const;
  /// The payload and the restored keys, in order.
  std::unique_ptr<BatchSource> source() const;

  /// The part of the key that names the row's partition.
  std::string_view partitionOf(const char* row) const {
    return sortKeyOf(row).substr(0, *reinterpret_cast<const uint32_t*>(row + layout_.offset(1)));
  }
  /// Starts fetching a row that will soon be needed.
  void prefetch(const char* row) const {
    for (size_t at = 0; at < layout_.width(); at += kCacheLine) __builtin_prefetch(row + at);
    __builtin_prefetch(row + layout_.width() - 1);
  }
  /// The same for the strings of a row that has arrived.
  void prefetchStrings(const char* row) const {
    for (const uint32_t column : layout_.stringColumns()) {
      const StringRef text = layout_.string(row, column);
      __builtin_prefetch(text.data());
      __builtin_prefetch(text.data() + text.size());
    }
  }
  /// The layout's column that holds a payload column.
  size_t payloadColumn(size_t index) const { return index + keyColumns(); }

 private:
  struct Run {
    struct PageStart {
      std::string key;
      size_t partitionBytes;
    };

    /// With `order`, a page is this many of its entries.
    static constexpr size_t kPageRows = 512;

    RowStore rows;
    /// The addresses of the rows in order. Empty once the rows themselves are.
    std::span<const char*> order;
    Block orderRoom;
    /// Whether the rows came in order, as they do to a second window with the same keys.
    bool cameInOrder = false;
    std::vector<PageStart> pageStarts;
  };
  struct Local;

  size_t keyColumns() const { return spec_.partitionKeys ? 2 : 1; }
  void keepRows(Local& local, const Batch& batch);
  void endRun(Local& local, bool copies);
  void dropRowsPastLimit(Run& run) const;
  void copyIntoOrder(Run& run) const;
  Run::PageStart pageStartAt(const char* row) const;
  void keepTop(Local& local);
  void chooseSplitters();

  SortSpec spec_;
  RowLayout layout_;
  SpillSpace& spill_;
  PerWorker<Local> locals_;
  std::vector<Run*> runs_;
  std::vector<std::string> splitters_;
};

}  // namespace hqlc

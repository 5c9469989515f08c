#pragma once

#include <vector>

#include "runtime/rows/row_layout.h"
#include "runtime/rows/spill_space.h"

namespace hqlc {

constexpr size_t kCacheLine = 64;

/// A page's rows, which stay in memory as long as this and their store do.
struct PinnedPage {
  char* rows = nullptr;
  uint32_t count = 0;
  /// Holds a page that was read back from disk.
  Block copy;
};

/// Rows in pages, under join, aggregation, sort and window. A page holds its rows at the front and
/// their strings at the back, so it can go to disk and come back on its own. One thread appends.
class RowStore {
 public:
  static constexpr size_t kLargePage = size_t{256} * 1024;
  /// For stores of which many are being written or read at once.
  static constexpr size_t kSmallPage = size_t{64} * 1024;

  RowStore(const RowLayout& layout, SpillSpace& spill, size_t pageBytes = kLargePage);

  /// Adds a row whose bytes the caller must set; `heap` gets room for its long strings.
  char* allocate(size_t heapBytes, char*& heap) {
    if (static_cast<size_t>(heap_ - next_) < width_ + heapBytes) addPage(heapBytes);
    ++pages_.back().rows;
    ++rows_;
    heap = heap_ -= heapBytes;
    // With many stores being filled, the processor cannot tell what is written next.
    for (size_t at = 0; at < width_; at += kCacheLine)
      __builtin_prefetch(next_ + 2 * width_ + at, 1);
    __builtin_prefetch(heap_ - 2 * heapBytes, 1);
    return std::exchange(next_, next_ + width_);
  }
  /// Copies a row of the same layout, and its strings.
  char* appendCopy(const char* row);
  /// Spills the pages that are full, if memory is tight. Rows' addresses do not survive it.
  void relieve() {
    if (pages_.size() > firstResident_ + 1 || spill_->isForced()) spillIfTight();
  }
  /// Reads back whatever was spilled.
  void load();
  void clear();

  size_t rowCount() const { return rows_; }
  /// Spilled pages included.
  size_t bytes() const { return bytes_; }
  bool hasSpilled() const { return firstResident_ > 0; }
  size_t pageCount() const { return pages_.size(); }
  /// Safe to call from many threads once appending has ended.
  PinnedPage pin(size_t page) const;

 private:
  struct Page {
    Block block;
    uint32_t rows = 0;
    size_t size = 0;
    size_t heapStart = 0;
    uint64_t fileOffset = 0;
    /// Where the page lay when its strings' addresses were written.
    uintptr_t address = 0;
  };

  void addPage(size_t heapBytes);
  void closePage();
  void spillIfTight();

  const RowLayout* layout_;
  SpillSpace* spill_;
  size_t width_;
  size_t pageBytes_;
  std::vector<Page> pages_;
  size_t firstResident_ = 0;
  size_t rows_ = 0;
  size_t bytes_ = 0;
  char* next_ = nullptr;
  char* heap_ = nullptr;
};

/// Copies the long strings of a row's columns from `firstColumn` on to the room whose address is
/// the row's trailer. That is null at first; the room is reused, and grows from the arena.
void keepStringsInRoom(char* row, const RowLayout* layout, size_t firstColumn, Arena* arena);

/// Appends batches, which start with the layout's columns, to row stores. For one thread.
class RowScatterer {
 public:
  explicit RowScatterer(const RowLayout& layout) : layout_(layout), sawNull_(layout.size()) {}

  /// `storeOf(row)` says which store takes each row. The header and trailer are left unset.
  template <typename StoreOf>
  void append(const Batch& batch, Selection selected, const StoreOf& storeOf) {
    measure(batch, selected);
    for (uint32_t i = 0; i < selected.count; ++i) {
      rows_[i] = storeOf(selected.rows[i]).allocate(heapBytes_[i], heaps_[i]);
    }
    scatter(batch, selected);
  }
  void appendAll(const Batch& batch, RowStore& store) {
    append(batch, Selection::all(batch.rows), [&](uint32_t) -> RowStore& { return store; });
  }
  /// The rows of the last `append`.
  char* const* rows() const { return rows_.data(); }
  bool sawNull(size_t column) const { return sawNull_[column]; }

 private:
  void measure(const Batch& batch, Selection selected);
  void scatter(const Batch& batch, Selection selected);
  void moveLongStrings(size_t column, Vector vector, Selection selected);

  const RowLayout& layout_;
  std::vector<bool> sawNull_;
  std::vector<size_t> heapBytes_;
  std::vector<char*> rows_;
  std::vector<char*> heaps_;
  /// For each column, whether the batch has a string there that is not inline.
  std::vector<bool> hasLongStrings_ = std::vector<bool>(layout_.size());
};

/// Pages of finished stores, as a source of the layout's columns.
class StoredRows : public BatchSource {
 public:
  StoredRows(const RowLayout& layout, const std::vector<const RowStore*>& stores);

  size_t morselCount() const override { return pages_.size(); }
  double rowCount() const override { return rows_; }
  std::unique_ptr<Cursor> cursor() override;

 private:
  class PageCursor;

  const RowLayout& layout_;
  std::vector<std::pair<const RowStore*, size_t>> pages_;
  double rows_ = 0;
};

}  // namespace hqlc

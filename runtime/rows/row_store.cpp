#include "runtime/rows/row_store.h"

#include <algorithm>
#include <bit>
#include <span>

namespace hqlc {
namespace {

void storeString(char* cell, const StringRef& text) { std::memcpy(cell, &text, sizeof text); }

/// Copies a long string to `heap`, which it advances.
[[gnu::always_inline]] inline void moveToHeap(StringRef& text, char*& heap) {
  if (text.isInline()) return;
  copyBytes(heap, text.data(), text.size());
  text.relocate(heap);
  heap += text.size();
}

size_t heapBytesOf(const StringRef& text) { return text.isInline() ? 0 : text.size(); }

size_t heapBytesOf(Vector strings, uint32_t row) {
  return heapBytesOf(strings.as<StringRef>()[row]) & (size_t{strings.nulls[row]} - 1);
}

/// Tells whether there was a NULL.
template <typename Cell>
bool scatterCells(Vector vector, Selection selected, char* const* rows, size_t offset,
                  size_t nullOffset) {
  static constexpr Cell kZero{};
  uint8_t anyNull = 0;
  for (const uint32_t row : selected) {
    const uint8_t isNull = vector.nulls[row];
    char* target = *rows++;
    const Cell* cell = __builtin_unpredictable(isNull != 0) ? &kZero : vector.as<Cell>() + row;
    std::memcpy(target + offset, cell, sizeof(Cell));
    target[nullOffset] = static_cast<char>(isNull);
    anyNull |= isNull;
  }
  return anyNull != 0;
}

}  // namespace

RowStore::RowStore(const RowLayout& layout, SpillSpace& spill, size_t pageBytes)
    : layout_(&layout), spill_(&spill), width_(layout.width()), pageBytes_(pageBytes) {}

char* RowStore::appendCopy(const char* row) {
  size_t heapBytes = 0;
  for (const uint32_t column : layout_->stringColumns()) {
    heapBytes += heapBytesOf(layout_->string(row, column));
  }
  char* heap = nullptr;
  char* copy = allocate(heapBytes, heap);
  for (size_t at = 0; at < width_; at += 32) {
    // Short rows are the rule, and a call of memcpy would cost more than the copying.
    width_ - at >= 32   ? std::memcpy(copy + at, row + at, 32)
    : width_ - at == 24 ? std::memcpy(copy + at, row + at, 24)
    : width_ - at == 16 ? std::memcpy(copy + at, row + at, 16)
                        : std::memcpy(copy + at, row + at, 8);
  }
  if (heapBytes == 0) return copy;
  for (const uint32_t column : layout_->stringColumns()) {
    StringRef text = layout_->string(row, column);
    moveToHeap(text, heap);
    storeString(copy + layout_->offset(column), text);
  }
  return copy;
}

void RowStore::closePage() {
  if (next_ != nullptr) pages_.back().heapStart = heap_ - pages_.back().block.data();
  next_ = heap_ = nullptr;
}

void RowStore::addPage(size_t heapBytes) {
  closePage();
  const size_t size = std::min(pageBytes_, std::bit_ceil(bytes_ + 2048));
  Page& page = pages_.emplace_back(Block(std::max(size - Block::kPadding, width_ + heapBytes)));
  page.size = page.block.size();
  page.address = reinterpret_cast<uintptr_t>(page.block.data());
  bytes_ += page.size;
  next_ = page.block.data();
  heap_ = next_ + page.size;
}

void RowStore::spillIfTight() {
  if (!spill_->shouldSpill()) return;
  if (spill_->isForced()) closePage();
  for (; firstResident_ + (next_ != nullptr) < pages_.size(); ++firstResident_) {
    Page& page = pages_[firstResident_];
    const std::string_view rows(page.block.data(), page.rows * width_);
    const std::string_view heap(page.block.data() + page.heapStart, page.size - page.heapStart);
    page.fileOffset = spill_->reserve(rows.size() + heap.size());
    spill_->file().write(page.fileOffset, rows);
    spill_->file().write(page.fileOffset + rows.size(), heap);
    page.block = {};
  }
}

PinnedPage RowStore::pin(size_t index) const {
  const Page& page = pages_[index];
  if (index >= firstResident_) return {page.block.data(), page.rows};
  Block copy(page.size);
  char* rows = copy.data();
  const size_t rowBytes = page.rows * width_;
  spill_->file().read(page.fileOffset, rows, rowBytes);
  spill_->file().read(page.fileOffset + rowBytes, rows + page.heapStart,
                      page.size - page.heapStart);
  for (const uint32_t column : layout_->stringColumns()) {
    for (char* row = rows; row < rows + rowBytes; row += width_) {
      StringRef text = layout_->string(row, column);
      if (text.isInline()) continue;
      text.relocate(rows + (reinterpret_cast<uintptr_t>(text.data()) - page.address));
      storeString(row + layout_->offset(column), text);
    }
  }
  return {rows, page.rows, std::move(copy)};
}

void RowStore::load() {
  for (; firstResident_ > 0; --firstResident_) {
    Page& page = pages_[firstResident_ - 1];
    page.block = pin(firstResident_ - 1).copy;
    page.address = reinterpret_cast<uintptr_t>(page.block.data());
  }
}

void RowStore::clear() { *this = RowStore(*layout_, *spill_, pageBytes_); }

void keepStringsInRoom(char* row, const RowLayout* layout, size_t firstColumn, Arena* arena) {
  static size_t noRoom = 0;
  size_t needed = 0;
  for (const uint32_t column : layout->stringColumns()) {
    if (column >= firstColumn) needed += heapBytesOf(layout->string(row, column));
  }
  // A room starts with its size.
  auto*& room = *reinterpret_cast<size_t**>(row + layout->trailerOffset());
  if (room == nullptr) room = &noRoom;
  if (needed == 0) return;
  if (needed > *room) {
    const size_t size = std::max(needed, 2 * *room);
    room = new (arena->allocate(sizeof size + size)) size_t(size);
  }
  auto* heap = reinterpret_cast<char*>(room + 1);
  for (const uint32_t column : layout->stringColumns()) {
    StringRef text = layout->string(row, column);
    if (column >= firstColumn) moveToHeap(text, heap);
    storeString(row + layout->offset(column), text);
  }
}

void RowScatterer::measure(const Batch& batch, Selection selected) {
  if (rows_.size() < selected.count) {
    rows_.resize(selected.count);
    heaps_.resize(selected.count);
    heapBytes_.resize(selected.count);
  }
  if (layout_.stringColumns().empty()) return;
  std::fill_n(heapBytes_.begin(), selected.count, 0);
  for (const uint32_t column : layout_.stringColumns()) {
    const Vector vector = batch.columns[column];
    size_t* heapBytes = heapBytes_.data();
    size_t total = 0;
    for (const uint32_t row : selected) {
      const size_t bytes = heapBytesOf(vector, row);
      *heapBytes++ += bytes;
      total += bytes;
    }
    hasLongStrings_[column] = total != 0;
  }
}

void RowScatterer::scatter(const Batch& batch, Selection selected) {
  for (size_t column = 0; column < layout_.size(); ++column) {
    const Vector vector = batch.columns[column];
    withCellOf(layout_.type(column).width(), [&]<typename Cell>(Cell) {
      if (scatterCells<Cell>(vector, selected, rows_.data(), layout_.offset(column),
                             layout_.nullOffset(column)))
        sawNull_[column] = true;
    });
    if (hasLongStrings_[column]) moveLongStrings(column, vector, selected);
  }
}

void RowScatterer::moveLongStrings(size_t column, Vector vector, Selection selected) {
  // They are picked out first, since a branch on each length would often be guessed wrong.
  uint32_t picked[kBatchRows];
  uint32_t count = 0;
  for (uint32_t i = 0; i < selected.count; ++i) {
    picked[count] = i;
    count += heapBytesOf(vector, selected.rows[i]) != 0;
  }
  const size_t offset = layout_.offset(column);
  char* const* rows = rows_.data();
  char** heaps = heaps_.data();
  for (const uint32_t i : std::span(picked, count)) {
    StringRef text = vector.as<StringRef>()[selected.rows[i]];
    moveToHeap(text, heaps[i]);
    storeString(rows[i] + offset, text);
  }
}

class StoredRows::PageCursor : public Cursor {
 public:
  explicit PageCursor(const StoredRows& source)
      : source_(source), gatherer_(source.layout_, 0, source.layout_.size()) {}

  void start(size_t morsel) override {
    const auto [store, page] = source_.pages_[morsel];
    page_ = store->pin(page);
    position_ = 0;
  }

  const Batch* next() override {
    rows_.resize(std::min(kBatchRows, page_.count - position_));
    for (const char*& row : rows_) row = page_.rows + position_++ * source_.layout_.width();
    return rows_.empty() ? nullptr : &gatherer_.gather(rows_.data(), rows_.size());
  }

 private:
  const StoredRows& source_;
  RowGatherer gatherer_;
  PinnedPage page_;
  uint32_t position_ = 0;
  std::vector<const char*> rows_;
};

StoredRows::StoredRows(const RowLayout& layout, const std::vector<const RowStore*>& stores)
    : layout_(layout) {
  for (const RowStore* store : stores) {
    for (size_t page = 0; page < store->pageCount(); ++page) pages_.emplace_back(store, page);
    rows_ += static_cast<double>(store->rowCount());
  }
}

std::unique_ptr<BatchSource::Cursor> StoredRows::cursor() {
  return std::make_unique<PageCursor>(*this);
}

}  // namespace hqlc

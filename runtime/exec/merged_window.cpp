#include "runtime/exec/merged_window.h"

#include "runtime/exec/window_evaluator.h"

namespace hqlc {
namespace {

/// Takes a stretch of sorted rows at a time. One that outgrows its share of memory is copied to
/// pages that can spill, and the pages then take turns as the rows that are held.
class MergedWindow : public BatchSource::Cursor {
 public:
  MergedWindow(const Sorter& sorter, const WindowSpec& spec)
      : sorter_(sorter),
        spec_(spec),
        reader_(sorter),
        evaluator_({&sorter.layout(), sorter.payloadColumn(0)}, spec) {}

  void start(size_t morsel) override {
    reader_.start(morsel);
    ahead_ = reader_.next();
    held_.clear();
    evaluator_.start({});
    previous_.reset();
    paged_.reset();
  }

  const Batch* next() override {
    if (const Batch* batch = evaluator_.next()) return batch;
    letGo();
    if (paged_ && pagedBefore_ == paged_->size()) paged_.reset();
    if (!paged_) holdSortedRows();
    if (paged_) holdNextPage();
    evaluator_.start({held_, changes_, paged_ ? &*paged_ : nullptr, pagedBefore_,
                      [this](Change change) { return pagedRowsUntil(change); }});
    return evaluator_.next();
  }

 private:
  /// How a row differs from an earlier one with this key.
  Change changeSince(std::string_view earlier, const char* row) const {
    const std::string_view key = sortKeyOf(row);
    const size_t shared = sharedBytes(earlier, key);
    if (shared < sorter_.partitionOf(row).size()) return Change::Partition;
    return shared == key.size() ? Change::None : Change::Peers;
  }

  Change changeAt(const char* row) const {
    return previous_ ? changeSince(*previous_, row) : Change::Partition;
  }

  void hold(const char* row, Change change) {
    changes_.push_back(change);
    held_.push_back(row);
    previous_ = sortKeyOf(row);
  }

  void letGo() {
    if (!held_.empty()) {
      previousRoom_.reset();
      previous_ = previousRoom_.copy(sortKeyOf(held_.back()));
    }
    pagedBefore_ += static_cast<int64_t>(held_.size());
    held_.clear();
    changes_.clear();
    reader_.release();
  }

  /// Takes a batch of rows and, unless the functions stream, the rest of the last partition.
  void holdSortedRows() {
    const bool streams = evaluator_.streams();
    for (; ahead_ != nullptr; ahead_ = reader_.next()) {
      const Change change = changeAt(ahead_);
      if (held_.size() >= kBatchRows) {
        if (streams || change == Change::Partition) return;
        if (held_.size() % kBatchRows == 0 && holdsTooMuch()) return moveToPages();
      }
      hold(ahead_, change);
    }
    if (!streams && !held_.empty() && sorter_.spill().isForced()) moveToPages();
  }

  bool holdsTooMuch() const {
    checkCancelled();
    const size_t bytes = reader_.unreleasedBytes() + held_.capacity() * sizeof(char*);
    return bytes > memory::limit() / 8 / workerCount() || sorter_.spill().isForced();
  }

  /// Copies the held rows, and the rest of the last one's partition.
  void moveToPages() {
    // A function looks at both ends of its frame, and may go over the rows between them.
    paged_.emplace(sorter_.layout(), sorter_.spill(), 4 * (spec_.functions.size() + 1));
    for (const char* row : held_) paged_->append(row);
    letGo();
    for (; ahead_ != nullptr && changeAt(ahead_) != Change::Partition; ahead_ = reader_.next()) {
      paged_->append(ahead_);
      reader_.release();
    }
    previous_.reset();
    pagedBefore_ = 0;
    nextPage_ = 0;
  }

  void holdNextPage() {
    page_ = paged_->store().pin(nextPage_++);
    for (uint32_t index = 0; index < page_.count; ++index) {
      const char* row = page_.rows + index * sorter_.layout().width();
      hold(row, changeAt(row));
    }
  }

  /// Counts from the end of the held page. The steps double and then halve, so a near change reads
  /// one page and a far one few.
  int64_t pagedRowsUntil(Change change) {
    const int64_t first = pagedBefore_ + static_cast<int64_t>(held_.size());
    const auto areUnchanged = [&](int64_t rows) {
      return first + rows <= paged_->size() &&
             changeSince(*previous_, paged_->row(first + rows - 1)) < change;
    };
    int64_t rows = 0;
    int64_t step = 1;
    for (; areUnchanged(rows + step); step *= 2) rows += step;
    for (step /= 2; step > 0; step /= 2) rows += areUnchanged(rows + step) ? step : 0;
    return rows;
  }

  const Sorter& sorter_;
  const WindowSpec& spec_;
  Sorter::Reader reader_;
  WindowEvaluator evaluator_;
  const char* ahead_ = nullptr;
  std::vector<const char*> held_;
  std::vector<Change> changes_;
  /// The key of the last row taken, copied when its page is let go.
  std::optional<std::string_view> previous_;
  Arena previousRoom_;

  /// A stretch that is too large, the page of it that is held, and how many rows precede that.
  std::optional<PagedRows> paged_;
  PinnedPage page_;
  size_t nextPage_ = 0;
  int64_t pagedBefore_ = 0;
};

}  // namespace

std::unique_ptr<BatchSource::Cursor> mergedWindowCursor(const Sorter& sorter,
                                                        const WindowSpec& spec) {
  return std::make_unique<MergedWindow>(sorter, spec);
}

}  // namespace hqlc

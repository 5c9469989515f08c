#include "runtime/exec/window.h"

#include "runtime/exec/merged_window.h"
#include "runtime/exec/partition_sorter.h"
#include "runtime/exec/window_evaluator.h"

namespace hqlc {
namespace {

class WindowedRows : public BatchSource {
 public:
  WindowedRows(const Sorter& sorter, WindowSpec spec) : sorter_(sorter), spec_(std::move(spec)) {}

  size_t morselCount() const override { return sorter_.morselCount(); }
  double rowCount() const override { return static_cast<double>(sorter_.rowCount()); }
  std::unique_ptr<Cursor> cursor() override { return mergedWindowCursor(sorter_, spec_); }

 private:
  const Sorter& sorter_;
  WindowSpec spec_;
};

/// Works on one part of the rows after another, on one thread. A part is whole partitions. It is
/// sorted in place if it is small enough, and otherwise by a sorter, which can spill.
class PartWindow : public BatchSource::Cursor, BatchSink {
 public:
  PartWindow(RowCollector& parts, const SortSpec& sort, const WindowSpec& spec, SpillSpace& spill)
      : parts_(parts),
        sort_(sort),
        spec_(spec),
        spill_(spill),
        inPlace_(parts.layout(), sort),
        evaluator_({&parts.layout()}, spec) {}

  void start(size_t part) override {
    release();
    stores_ = parts_.stores(part);
    if (fitsInPlace()) return evaluator_.start(inPlace_.sort(stores_));
    sorter_.emplace(sort_, spill_);
    parts_.drain(part, 0, *this);
    sorter_->finish();
    merged_ = mergedWindowCursor(*sorter_, spec_);
    nextMorsel_ = 0;
  }

  const Batch* next() override {
    const Batch* batch = merged_ ? nextMerged() : evaluator_.next();
    if (batch == nullptr) release();
    return batch;
  }

 private:
  bool fitsInPlace() const {
    constexpr size_t kMostBytes = size_t{64} << 20;
    constexpr size_t kSortBytesPerRow = 96;
    size_t bytes = 0;
    for (const RowStore* store : stores_) {
      if (store->hasSpilled() && spill_.isForced()) return false;
      bytes += 2 * store->bytes() + store->rowCount() * kSortBytesPerRow;
    }
    return bytes <= std::min(kMostBytes, memory::limit() / 8 / workerCount());
  }

  void consume(size_t /*worker*/, size_t /*morsel*/, const Batch& batch) override {
    sorter_->consume(0, 0, batch);
  }

  const Batch* nextMerged() {
    for (;; merged_->start(nextMorsel_++)) {
      const Batch* batch = nextMorsel_ == 0 ? nullptr : merged_->next();
      if (batch != nullptr || nextMorsel_ == sorter_->morselCount()) return batch;
    }
  }

  void release() {
    evaluator_.start({});
    merged_.reset();
    sorter_.reset();
    for (RowStore* store : std::exchange(stores_, {})) store->clear();
  }

  RowCollector& parts_;
  const SortSpec& sort_;
  const WindowSpec& spec_;
  SpillSpace& spill_;
  std::vector<RowStore*> stores_;
  PartitionSorter inPlace_;
  WindowEvaluator evaluator_;
  std::optional<Sorter> sorter_;
  std::unique_ptr<Cursor> merged_;
  size_t nextMorsel_ = 0;
};

class MorselWindow : public Relay {
 public:
  MorselWindow(RowLayout layout, SortSpec sort, WindowSpec spec, SpillSpace& spill)
      : layout_(std::move(layout)), sort_(std::move(sort)), spec_(std::move(spec)), spill_(spill) {}

  void consume(size_t worker, size_t morsel, const Batch& batch) override {
    locals_.of(worker, *this).rows.consume(0, morsel, batch);
  }

  void endMorsel(size_t worker, size_t morsel) override {
    PartWindow& window = locals_.of(worker, *this).window;
    window.start(0);
    while (const Batch* batch = window.next()) {
      checkCancelled();
      next->consume(worker, morsel, *batch);
    }
  }

 private:
  struct Local {
    explicit Local(const MorselWindow& owner)
        : rows(owner.layout_, owner.spill_), window(rows, owner.sort_, owner.spec_, owner.spill_) {}

    RowCollector rows;
    PartWindow window;
  };

  RowLayout layout_;
  SortSpec sort_;
  WindowSpec spec_;
  SpillSpace& spill_;
  PerWorker<Local> locals_;
};

class WindowedParts : public BatchSource {
 public:
  WindowedParts(RowCollector& parts, SortSpec sort, WindowSpec spec, SpillSpace& spill)
      : parts_(parts),
        sort_(std::move(sort)),
        spec_(std::move(spec)),
        spill_(spill),
        rows_(parts.rowCount()) {}

  size_t morselCount() const override { return parts_.partitionCount(); }
  double rowCount() const override { return static_cast<double>(rows_); }
  std::unique_ptr<Cursor> cursor() override {
    return std::make_unique<PartWindow>(parts_, sort_, spec_, spill_);
  }

 private:
  RowCollector& parts_;
  SortSpec sort_;
  WindowSpec spec_;
  SpillSpace& spill_;
  size_t rows_;
};

}  // namespace

std::unique_ptr<Relay> makeMorselWindow(RowLayout layout, SortSpec sort, WindowSpec spec,
                                        SpillSpace& spill) {
  return std::make_unique<MorselWindow>(std::move(layout), std::move(sort), std::move(spec), spill);
}

std::unique_ptr<BatchSource> windowedParts(RowCollector& parts, SortSpec sort, WindowSpec spec,
                                           SpillSpace& spill) {
  return std::make_unique<WindowedParts>(parts, std::move(sort), std::move(spec), spill);
}

std::unique_ptr<BatchSource> windowedRows(const Sorter& sorter, WindowSpec spec) {
  return std::make_unique<WindowedRows>(sorter, std::move(spec));
}

}  // namespace hqlc

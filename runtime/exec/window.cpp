#include "runtime/exec/window.h"

#include <algorithm>

#include "runtime/exec/window_functions.h"

namespace hqlc {
namespace {

class WindowCursor : public BatchSource::Cursor {
 public:
  WindowCursor(const Sorter& sorter, const WindowSpec& spec)
      : sorter_(sorter),
        reader_(sorter),
        gatherer_(sorter.layout(), sorter.payloadColumn(0), spec.passedColumns),
        streams_(std::all_of(spec.functions.begin(), spec.functions.end(), streams)) {
    at_.sorter = &sorter;
    for (const WindowFunctionSpec& function : spec.functions) {
      functions_.push_back(makeWindowFunction(function, spec));
      results_.emplace_back(function.result.width());
    }
  }

  void start(size_t morsel) override {
    reader_.start(morsel);
    ahead_ = reader_.next();
    held_.clear();
    done_ = 0;
    previous_.reset();
  }

  const Batch* next() override {
    if (done_ == held_.size() && !refill()) return nullptr;
    arena_.reset();
    const size_t first = done_;
    for (uint32_t row = 0; row < kBatchRows && done_ < held_.size(); ++row, ++done_) {
      advance();
      for (size_t index = 0; index < functions_.size(); ++index) {
        results_[index].set(row, functions_[index]->evaluate(at_, arena_));
      }
    }
    Batch& batch = gatherer_.gather(held_.data() + first, done_ - first);
    for (const VectorBuffer& result : results_) batch.columns.push_back(result.vector());
    return &batch;
  }

 private:
  enum class Change : uint8_t { None, Peers, Partition };

  /// Takes a batch of rows and, unless the functions stream, the rest of the last partition.
  bool refill() {
    if (!held_.empty()) {
      previousRoom_.reset();
      previous_ = previousRoom_.copy(sorter_.keyOf(held_.back()));
    }
    held_.clear();
    changes_.clear();
    done_ = 0;
    reader_.release();

    for (; ahead_ != nullptr; ahead_ = reader_.next()) {
      const std::string_view key = sorter_.keyOf(ahead_);
      const size_t shared = previous_ ? sharedBytes(*previous_, key) : 0;
      const bool continues = previous_ && shared >= sorter_.partitionOf(ahead_).size();
      if (held_.size() >= kBatchRows && (streams_ || !continues)) break;
      changes_.push_back(!continues             ? Change::Partition
                         : shared == key.size() ? Change::None
                                                : Change::Peers);
      held_.push_back(ahead_);
      previous_ = key;
    }
    return !held_.empty();
  }

  void advance() {
    const Change change = changes_[done_];
    at_.current = change == Change::Partition ? 0 : at_.current + 1;
    if (done_ == 0 || change == Change::Partition) {
      at_.held = held_.data() + done_;
      at_.firstHeld = at_.current;
    }
    if (change == Change::None) return;
    at_.peersBegin = at_.current;
    at_.peerSetsBefore = change == Change::Partition ? 0 : at_.peerSetsBefore + 1;
    if (streams_) return;
    at_.peersEnd = at_.current + rowsUntil(Change::Peers);
    if (change == Change::Partition) at_.size = rowsUntil(Change::Partition);
  }

  int64_t rowsUntil(Change change) const {
    const auto here = changes_.begin() + static_cast<int64_t>(done_);
    return std::find_if(here + 1, changes_.end(), [&](Change each) { return each >= change; }) -
           here;
  }

  const Sorter& sorter_;
  Sorter::Reader reader_;
  RowGatherer gatherer_;
  const bool streams_;
  std::vector<std::unique_ptr<WindowFunction>> functions_;
  std::vector<VectorBuffer> results_;
  Arena arena_;
  const char* ahead_ = nullptr;
  std::vector<const char*> held_;
  /// How each held row differs from the one before it.
  std::vector<Change> changes_;
  size_t done_ = 0;
  /// The key of the last row taken, copied when its page is let go.
  std::optional<std::string_view> previous_;
  Arena previousRoom_;
  WindowPosition at_;
};

class WindowedRows : public BatchSource {
 public:
  WindowedRows(const Sorter& sorter, WindowSpec spec) : sorter_(sorter), spec_(std::move(spec)) {}

  size_t morselCount() const override { return sorter_.morselCount(); }
  double rowCount() const override { return static_cast<double>(sorter_.rowCount()); }
  std::unique_ptr<Cursor> cursor() override {
    return std::make_unique<WindowCursor>(sorter_, spec_);
  }

 private:
  const Sorter& sorter_;
  WindowSpec spec_;
};

/// Sorts rows that are whole partitions, on one thread, and gives them back with their results.
class PartWindow {
 public:
  PartWindow(const SortSpec& sort, const WindowSpec& spec, SpillSpace& spill)
      : sorter_(sort, spill), window_(sorter_, spec) {}

  void add(const Batch& batch) { sorter_.consume(0, 0, batch); }
  const Batch* next() {
    if (nextMorsel_ == 0) sorter_.finish();
    for (;; window_.start(nextMorsel_++)) {
      const Batch* batch = nextMorsel_ == 0 ? nullptr : window_.next();
      if (batch != nullptr || nextMorsel_ == sorter_.morselCount()) return batch;
    }
  }

 private:
  Sorter sorter_;
  WindowCursor window_;
  size_t nextMorsel_ = 0;
};

class MorselWindow : public Relay {
 public:
  MorselWindow(SortSpec sort, WindowSpec spec, SpillSpace& spill)
      : sort_(std::move(sort)), spec_(std::move(spec)), spill_(spill) {}

  void consume(size_t worker, size_t /*morsel*/, const Batch& batch) override {
    std::optional<PartWindow>& part = parts_.of(worker);
    if (!part) part.emplace(sort_, spec_, spill_);
    part->add(batch);
  }

  void endMorsel(size_t worker, size_t morsel) override {
    std::optional<PartWindow>& part = parts_.of(worker);
    while (const Batch* batch = part ? part->next() : nullptr) {
      checkCancelled();
      next->consume(worker, morsel, *batch);
    }
    part.reset();
  }

 private:
  SortSpec sort_;
  WindowSpec spec_;
  SpillSpace& spill_;
  PerWorker<std::optional<PartWindow>> parts_;
};

class WindowedParts : public BatchSource {
 public:
  WindowedParts(RowCollector& parts, SortSpec sort, WindowSpec spec, SpillSpace& spill)
      : parts_(parts),
        sort_(std::move(sort)),
        spec_(std::move(spec)),
        spill_(spill),
        rows_(parts.rowCount()) {}

  size_t morselCount() const override { return kHashPartitions; }
  double rowCount() const override { return static_cast<double>(rows_); }
  std::unique_ptr<Cursor> cursor() override { return std::make_unique<PartCursor>(*this); }

 private:
  class PartCursor : public Cursor, BatchSink {
   public:
    explicit PartCursor(WindowedParts& source) : source_(source) {}

    void start(size_t part) override {
      window_.emplace(source_.sort_, source_.spec_, source_.spill_);
      source_.parts_.drain(part, 0, *this);
    }
    const Batch* next() override { return window_->next(); }

   private:
    void consume(size_t /*worker*/, size_t /*morsel*/, const Batch& batch) override {
      window_->add({{batch.columns.begin() + 1, batch.columns.end()}, batch.rows});
    }

    WindowedParts& source_;
    std::optional<PartWindow> window_;
  };

  RowCollector& parts_;
  SortSpec sort_;
  WindowSpec spec_;
  SpillSpace& spill_;
  size_t rows_;
};

}  // namespace

std::unique_ptr<Relay> makeMorselWindow(SortSpec sort, WindowSpec spec, SpillSpace& spill) {
  return std::make_unique<MorselWindow>(std::move(sort), std::move(spec), spill);
}

std::unique_ptr<BatchSource> windowedParts(RowCollector& parts, SortSpec sort, WindowSpec spec,
                                           SpillSpace& spill) {
  return std::make_unique<WindowedParts>(parts, std::move(sort), std::move(spec), spill);
}

std::unique_ptr<BatchSource> windowedRows(const Sorter& sorter, WindowSpec spec) {
  return std::make_unique<WindowedRows>(sorter, std::move(spec));
}

}  // namespace hqlc

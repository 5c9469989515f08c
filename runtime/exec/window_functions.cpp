#include "runtime/exec/window_functions.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory_resource>
#include <unordered_set>

#include "common/values/value.h"
#include "runtime/exec/window_position.h"

namespace hqlc {
namespace {

constexpr int64_t kUnboundedPreceding = WindowFrame::kUnboundedPreceding;
constexpr int64_t kUnboundedFollowing = WindowFrame::kUnboundedFollowing;

/// The rows of the current row's frame. Neither end ever moves back within a partition.
class FrameFinder {
 public:
  FrameFinder(WindowFrame frame, const WindowSpec& window) : frame_(frame), window_(window) {}

  std::pair<int64_t, int64_t> find(const WindowPosition& at) {
    if (at.current == 0) begin_ = end_ = 0;
    begin_ = edge(at, frame_.start, begin_, false);
    end_ = edge(at, frame_.end, end_, true);
    return {begin_, std::max(begin_, end_)};
  }

 private:
  int64_t edge(const WindowPosition& at, int64_t offset, int64_t from, bool isEnd) const {
    if (offset == kUnboundedPreceding) return 0;
    if (offset == kUnboundedFollowing) return at.size;
    if (!frame_.byRange) {
      const int64_t position = at.current + offset + (isEnd ? 1 : 0);
      return offset <= 0 ? std::max<int64_t>(position, 0) : std::min(position, at.size);
    }
    if (offset == 0 || !window_.rangeColumn) return isEnd ? at.peersEnd : at.peersBegin;
    const Type& type = at.typeOf(*window_.rangeColumn);
    // Hive measures no distance on other types: an offset there reaches the row's peers only.
    const bool isMeasurable = type.isNumeric() || type.isTemporal();
    if (!isMeasurable || at.value(at.current, *window_.rangeColumn).isNull) {
      return isEnd ? at.peersEnd : at.peersBegin;
    }
    while (from < at.size) {
      const long double beyond =
          distance(at, from, type) - static_cast<long double>(offset) * unitOf(type);
      if (isEnd ? beyond > 0 : beyond >= 0) break;
      ++from;
    }
    return from;
  }

  /// How far a row's key lies after the current row's, in the window's order.
  long double distance(const WindowPosition& at, int64_t position, const Type& type) const {
    const Datum other = at.value(position, *window_.rangeColumn);
    if (other.isNull) return window_.rangeOrder.nullsFirst ? -HUGE_VALL : HUGE_VALL;
    const Datum own = at.value(at.current, *window_.rangeColumn);
    const Physical physical = type.physical();
    long double ahead =
        physical == Physical::Float ? other.as<float>() - own.as<float>()
        : physical == Physical::Double
            ? other.as<double>() - own.as<double>()
            : static_cast<long double>(integerOf(other, physical) - integerOf(own, physical));
    // An infinity is no distance from itself, and NaN lies beyond every number.
    if (std::isnan(ahead))
      ahead = compareValues(type, other, own) * std::numeric_limits<long double>::max();
    return window_.rangeOrder.descending ? -ahead : ahead;
  }

  /// Offsets count days for dates and seconds for timestamps.
  static long double unitOf(const Type& type) {
    if (type.isTemporal()) return type.is(TypeKind::Date) ? 1 : 1e9L;
    long double unit = 1;
    for (int digit = 0; digit < type.scale(); ++digit) unit *= 10;
    return unit;
  }

  WindowFrame frame_;
  const WindowSpec& window_;
  int64_t begin_ = 0;
  int64_t end_ = 0;
};

class Ranking {
 public:
  Ranking(const WindowFunctionSpec& spec, const WindowSpec&) : spec_(spec) {}

  Datum evaluate(const WindowPosition& at, Arena& /*arena*/) {
    const auto ratio = [](int64_t part, int64_t whole) {
      return Datum::of(whole == 0 ? 0.0 : static_cast<double>(part) / static_cast<double>(whole));
    };
    switch (spec_.kind) {
      case WindowKind::RowNumber: return integerDatum(at.current + 1);
      case WindowKind::Rank: return integerDatum(at.peersBegin + 1);
      case WindowKind::DenseRank: return integerDatum(at.peerSetsBefore + 1);
      case WindowKind::PercentRank: return ratio(at.peersBegin, at.size - 1);
      case WindowKind::CumeDist: return ratio(at.peersEnd, at.size);
      default: return tile(at);
    }
  }

 private:
  Datum tile(const WindowPosition& at) const {
    const Datum buckets = at.value(at.current, spec_.arguments[0]);
    if (buckets.isNull || buckets.as<int32_t>() <= 0) return {};
    const int64_t small = at.size / buckets.as<int32_t>();
    const int64_t largeTiles = at.size % buckets.as<int32_t>();
    const int64_t inLargeTiles = largeTiles * (small + 1);
    return integerDatum(1 + (at.current < inLargeTiles
                                 ? at.current / (small + 1)
                                 : largeTiles + (at.current - inLargeTiles) / small));
  }

  const WindowFunctionSpec& spec_;
};

class Neighbour {
 public:
  Neighbour(const WindowFunctionSpec& spec, const WindowSpec&) : spec_(spec) {}

  Datum evaluate(const WindowPosition& at, Arena& /*arena*/) {
    const std::vector<size_t>& arguments = spec_.arguments;
    const Datum steps = arguments.size() > 1 ? at.value(at.current, arguments[1]) : Datum::of(1);
    if (steps.isNull) return {};
    const int64_t position =
        at.current + (spec_.kind == WindowKind::Lag ? -1 : 1) * int64_t{steps.as<int32_t>()};
    if (position >= 0 && position < at.size) return at.value(position, arguments[0]);
    return arguments.size() > 2 ? at.value(at.current, arguments[2]) : Datum();
  }

 private:
  const WindowFunctionSpec& spec_;
};

class FrameEdgeValue {
 public:
  FrameEdgeValue(const WindowFunctionSpec& spec, const WindowSpec& window)
      : spec_(spec), frames_(spec.frame, window) {}

  Datum evaluate(const WindowPosition& at, Arena& /*arena*/) {
    const auto [begin, end] = frames_.find(at);
    if (at.current == 0) {
      scanned_ = 0;
      lastFound_ = -1;
    }
    const Datum flag =
        spec_.arguments.size() > 1 ? at.value(at.current, spec_.arguments[1]) : Datum();
    const auto counts = [&](int64_t position) {
      return flag.isNull || !flag.as<bool>() || !at.value(position, spec_.arguments[0]).isNull;
    };
    if (spec_.kind == WindowKind::FirstValue) {
      for (scanned_ = std::max(scanned_, begin); scanned_ < end && !counts(scanned_);) ++scanned_;
      return scanned_ < end ? at.value(scanned_, spec_.arguments[0]) : Datum();
    }
    for (; scanned_ < end; ++scanned_) {
      if (counts(scanned_)) lastFound_ = scanned_;
    }
    return lastFound_ >= begin ? at.value(lastFound_, spec_.arguments[0]) : Datum();
  }

 private:
  const WindowFunctionSpec& spec_;
  FrameFinder frames_;
  int64_t scanned_ = 0;
  int64_t lastFound_ = -1;
};

/// The arguments that a DISTINCT aggregate has seen. They count against the memory budget.
class SeenKeys : std::pmr::memory_resource {
 public:
  bool insert(std::string_view key) {
    return !keys_.contains(key) && keys_.insert(arena_.copy(key)).second;
  }

 private:
  void* do_allocate(size_t bytes, size_t /*alignment*/) override { return arena_.allocate(bytes); }
  void do_deallocate(void* /*block*/, size_t /*bytes*/, size_t /*alignment*/) override {}
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  Arena arena_;
  std::pmr::unordered_set<std::string_view> keys_{this};
};

/// Keeps a state for the rows from `split_` to the frame's end. When the frame's start moves, the
/// rows before the split get a state for each suffix, so a sliding frame costs O(1) a row. Only one
/// block of those rows has its suffixes at a time, since a frame may be larger than memory.
/// States that cannot be merged start over instead.
class FrameAggregate {
 public:
  FrameAggregate(const WindowFunctionSpec& spec, const WindowSpec& window)
      : spec_(spec),
        frames_(spec.frame, window),
        kernel_(spec.makeAggregate()),
        stateSize_((kernel_->stateSize() + 7) / 8 * 8),
        canMerge_(kernel_->isPlain() && !spec.distinct),
        arguments_(spec.arguments.size()),
        states_(2 * stateSize_) {}

  Datum evaluate(const WindowPosition& at, Arena& arena) {
    const auto [begin, end] = frames_.find(at);
    if (at.current == 0 || begin != begin_ || end != end_) {
      if (at.current == 0 || begin > split_)
        restart(at, begin, at.current == 0 ? begin : std::max(begin, end_));
      updateAll(running(), at, end_, end);
      begin_ = begin;
      end_ = std::max(end_, end);
      resultArena_.reset();
      // Here and below, copying the whole of a datum that was just made would stall the processor.
      new (&result_) Datum(finish(at));
    }
    if (result_.isNull || resultPhysical_ == Physical::Bytes)
      return keep(result_, resultPhysical_, arena);
    return Datum::load(&result_.storage, widthOf(resultPhysical_));
  }

 private:
  static constexpr int64_t kBlockRows = 4096;

  char* running() const { return states_.data(); }
  /// The state of the rows from a block's first to the split, for all blocks but the first.
  char* blockSuffix(int64_t first) const {
    return blockSuffixes_.data() + ((first - firstBlock_) / kBlockRows - 1) * stateSize_;
  }
  char* suffix(int64_t position) const {
    return suffixes_.data() + (suffixesEnd_ - 1 - position) * stateSize_;
  }

  void restart(const WindowPosition& at, int64_t begin, int64_t end) {
    arena_.reset();
    if (spec_.distinct) seen_.emplace();
    kernel_->initialize(running());
    split_ = end_ = canMerge_ ? end : begin;
    firstBlock_ = suffixesEnd_ = begin;
    const int64_t laterBlocks = (split_ - begin - 1) / kBlockRows;
    blockSuffixes_.reserve(laterBlocks * stateSize_);
    for (int64_t first = begin + laterBlocks * kBlockRows; first > begin; first -= kBlockRows) {
      const int64_t next = std::min(first + kBlockRows, split_);
      kernel_->initialize(blockSuffix(first));
      updateAll(blockSuffix(first), at, first, next);
      if (next < split_) kernel_->merge(blockSuffix(first), blockSuffix(next));
    }
  }

  /// For the rows from the frame's first to the end of its block.
  void makeSuffixes(const WindowPosition& at) {
    suffixArena_.reset();
    suffixesEnd_ = std::min(begin_ + kBlockRows - (begin_ - firstBlock_) % kBlockRows, split_);
    suffixes_.reserve((suffixesEnd_ - begin_) * stateSize_);
    const char* rest = suffixesEnd_ < split_ ? blockSuffix(suffixesEnd_) : nullptr;
    for (int64_t position = suffixesEnd_ - 1; position >= begin_; --position) {
      char* state = suffix(position);
      kernel_->initialize(state);
      update(state, at, position, suffixArena_);
      if (rest != nullptr) kernel_->merge(state, rest);
      rest = state;
    }
  }

  void updateAll(char* state, const WindowPosition& at, int64_t begin, int64_t end) {
    for (int64_t position = begin; position < end; ++position) {
      if (position % kBlockRows == kBlockRows - 1) checkCancelled();
      update(state, at, position, arena_);
    }
  }

  void update(char* state, const WindowPosition& at, int64_t position, Arena& arena) {
    for (size_t i = 0; i < arguments_.size(); ++i)
      new (&arguments_[i]) Datum(at.value(position, spec_.arguments[i]));
    if (!seen_ || isNew(at)) kernel_->update(state, arguments_.data(), arena);
  }

  bool isNew(const WindowPosition& at) {
    std::string key;
    for (size_t i = 0; i < arguments_.size(); ++i)
      appendSortKey(key, at.typeOf(spec_.arguments[i]), arguments_[i]);
    return seen_->insert(key);
  }

  Datum finish(const WindowPosition& at) {
    if (begin_ >= split_) return kernel_->finish(running(), resultArena_);
    if (begin_ >= suffixesEnd_) makeSuffixes(at);
    char* both = states_.data() + stateSize_;
    kernel_->initialize(both);
    kernel_->merge(both, suffix(begin_));
    kernel_->merge(both, running());
    return kernel_->finish(both, resultArena_);
  }

  const WindowFunctionSpec& spec_;
  FrameFinder frames_;
  std::shared_ptr<const AggregateKernel> kernel_;
  size_t stateSize_;
  bool canMerge_;
  Physical resultPhysical_ = spec_.result.physical();
  std::vector<Datum> arguments_;
  Block states_;
  Block blockSuffixes_;
  Block suffixes_;
  Arena arena_;
  Arena suffixArena_;
  Arena resultArena_;
  Datum result_;
  int64_t begin_ = 0;
  int64_t firstBlock_ = 0;
  int64_t suffixesEnd_ = 0;
  int64_t split_ = 0;
  int64_t end_ = 0;
  std::optional<SeenKeys> seen_;
};

/// Makes a function of one of the classes above, which say what a single row gets.
template <typename Logic>
class RowByRow final : public WindowFunction {
 public:
  RowByRow(const WindowFunctionSpec& spec, const WindowSpec& window, WindowColumns columns)
      : logic_(spec, window),
        looksAhead_(!streams(spec)),
        physical_(spec.result.physical()),
        argumentOffset_(
            spec.arguments.empty() ? 0 : columns.layout->offset(columns.first + spec.arguments[0])),
        at_{columns} {}

  void evaluate(const WindowStretch& stretch, size_t first, uint32_t count,
                const VectorBuffer& results, Arena& arena) override {
    at_.stretch = &stretch;
    const bool copies = stretch.paged != nullptr && physical_ == Physical::Bytes;
    for (uint32_t row = 0; row < count; ++row) {
      // The rows of a large partition have long left the cache.
      if (const size_t ahead = first + row + Sorter::kRowsAhead; ahead < stretch.rows.size())
        __builtin_prefetch(stretch.rows[ahead] + argumentOffset_);
      at_.advance(first + row, looksAhead_);
      const Datum result = logic_.evaluate(at_, arena);
      copies ? results.set(row, keep(result, physical_, arena)) : results.set(row, result);
    }
  }

 private:
  Logic logic_;
  bool looksAhead_;
  Physical physical_;
  size_t argumentOffset_;
  WindowPosition at_;
};

}  // namespace

bool streams(const WindowFunctionSpec& function) {
  switch (function.kind) {
    case WindowKind::RowNumber:
    case WindowKind::Rank:
    case WindowKind::DenseRank: return true;
    case WindowKind::Aggregate: return function.frame == WindowFrame{false, kUnboundedPreceding, 0};
    default: return false;
  }
}

std::unique_ptr<WindowFunction> makeWindowFunction(const WindowFunctionSpec& function,
                                                   const WindowSpec& window,
                                                   WindowColumns columns) {
  switch (function.kind) {
    case WindowKind::Aggregate:
      return std::make_unique<RowByRow<FrameAggregate>>(function, window, columns);
    case WindowKind::Lag:
    case WindowKind::Lead: return std::make_unique<RowByRow<Neighbour>>(function, window, columns);
    case WindowKind::FirstValue:
    case WindowKind::LastValue:
      return std::make_unique<RowByRow<FrameEdgeValue>>(function, window, columns);
    default: return std::make_unique<RowByRow<Ranking>>(function, window, columns);
  }
}

}  // namespace hqlc

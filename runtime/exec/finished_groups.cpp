#include "runtime/exec/finished_groups.h"

#include <algorithm>
#include <bit>
#include <span>

namespace hqlc {
namespace {

constexpr uint64_t kAddressMask = GroupTable::kAddressMask;
constexpr size_t kMorselGroups = size_t{1} << 14;

/// Hands out a list of rows, which subclasses make for each morsel, a batch at a time.
class AddressCursor : public BatchSource::Cursor {
 public:
  const Batch* next() override {
    const size_t count = std::min<size_t>(kBatchRows, rest_.size());
    batch_ = {{{rest_.data()}}, static_cast<uint32_t>(count)};
    rest_ = rest_.subspan(count);
    return count == 0 ? nullptr : &batch_;
  }

 protected:
  std::span<char* const> rest_;

 private:
  Batch batch_;
};

/// Finds the rows that have the same keys, and has them merged into the first.
class GroupMerger {
 public:
  GroupMerger(const RowLayout& layout, size_t keyCount, BatchSink& merge, size_t worker)
      : layout_(layout), keyCount_(keyCount), merge_(merge), worker_(worker) {}

  void start(size_t rows) {
    mask_ = std::bit_ceil(rows * 2 + 1) - 1;
    entries_.reserve((mask_ + 1) * 8);
    std::fill_n(entries_.as<uint64_t>(), mask_ + 1, 0);
    groups_.clear();
  }

  void add(char* row) {
    const uint64_t hash = GroupTable::hashOf(row);
    // The top bits chose the partition, so lower ones must tell its rows apart.
    const uint64_t tag = hash << 16 & ~kAddressMask;
    for (uint64_t position = hash;; ++position) {
      uint64_t& entry = entries_.as<uint64_t>()[position & mask_];
      if (entry == 0) {
        entry = tag | reinterpret_cast<uint64_t>(row);
        return groups_.push_back(row);
      }
      auto* first = reinterpret_cast<char*>(entry & kAddressMask);
      if ((entry & ~kAddressMask) != tag || !sameKeys(first, row)) continue;
      kept_.push_back(first);
      merged_.push_back(row);
      if (kept_.size() == kBatchRows) flush();
      return;
    }
  }

  const std::vector<char*>& finish() {
    flush();
    return groups_;
  }

 private:
  bool sameKeys(const char* a, const char* b) const {
    if (GroupTable::hashOf(a) != GroupTable::hashOf(b)) return false;
    for (size_t key = 0; key < keyCount_; ++key) {
      if (a[layout_.nullOffset(key)] != b[layout_.nullOffset(key)]) return false;
      bool same = false;
      if (layout_.type(key).physical() == Physical::Bytes) {
        same = layout_.string(a, key) == layout_.string(b, key);
      } else {
        const size_t at = layout_.offset(key);
        withCellOf(layout_.offset(key + 1) - at,
                   [&](auto cell) { same = std::memcmp(a + at, b + at, sizeof cell) == 0; });
      }
      if (!same) return false;
    }
    return true;
  }

  void flush() {
    if (kept_.empty()) return;
    merge_.consume(worker_, 0,
                   {{{kept_.data()}, {merged_.data()}}, static_cast<uint32_t>(kept_.size())});
    kept_.clear();
    merged_.clear();
  }

  const RowLayout& layout_;
  size_t keyCount_;
  BatchSink& merge_;
  size_t worker_;
  Block entries_;
  uint64_t mask_ = 0;
  std::vector<char*> groups_;
  std::vector<char*> kept_;
  std::vector<char*> merged_;
};

class MergedGroups : public BatchSource {
 public:
  MergedGroups(std::vector<GroupTable*> tables, const RowLayout& layout, size_t keyCount,
               BatchSink& merge)
      : tables_(std::move(tables)), layout_(layout), keyCount_(keyCount), merge_(merge) {
    for (GroupTable* table : tables_) {
      rows_ += table->groups().size();
      for (const RowStore& store : table->partitions()) rows_ += store.rowCount();
      isPartitioned_ |= table->hasEvicted();
    }
    isPartitioned_ |= tables_.size() > 1 && rows_ > 2 * GroupTable::kCachedGroups;
    if (isPartitioned_) {
      parallelFor(tables_.size(), [&](size_t, size_t index) { tables_[index]->evict(); });
    } else if (tables_.size() == 1) {
      whole_ = tables_[0]->groups();
    } else {
      GroupMerger merger(layout, keyCount, merge, 0);
      merger.start(rows_);
      for (const GroupTable* table : tables_) {
        for (char* row : table->groups()) merger.add(row);
      }
      whole_ = merger.finish();
    }
  }

  size_t morselCount() const override {
    return isPartitioned_ ? kHashPartitions : (whole_.size() + kMorselGroups - 1) / kMorselGroups;
  }
  double rowCount() const override {
    return static_cast<double>(isPartitioned_ ? rows_ : whole_.size());
  }
  std::unique_ptr<Cursor> cursor() override { return std::make_unique<MergingCursor>(*this); }

 private:
  class MergingCursor : public AddressCursor {
   public:
    explicit MergingCursor(MergedGroups& source)
        : source_(source),
          merger_(source.layout_, source.keyCount_, source.merge_, source.cursors_++) {}

    void start(size_t morsel) override {
      if (source_.isPartitioned_) return mergePartition(morsel);
      rest_ = std::span(source_.whole_).subspan(morsel * kMorselGroups);
      rest_ = rest_.first(std::min(rest_.size(), kMorselGroups));
    }

   private:
    void mergePartition(size_t partition) {
      stores_.clear();
      size_t rows = 0;
      for (GroupTable* table : source_.tables_) {
        stores_.push_back(std::move(table->partitions()[partition]));
        stores_.back().load();
        rows += stores_.back().rowCount();
      }
      merger_.start(rows);
      const size_t width = source_.layout_.width();
      for (const RowStore& store : stores_) {
        for (size_t index = 0; index < store.pageCount(); ++index) {
          const PinnedPage page = store.pin(index);
          for (uint32_t row = 0; row < page.count; ++row) merger_.add(page.rows + row * width);
        }
      }
      rest_ = merger_.finish();
    }

    MergedGroups& source_;
    GroupMerger merger_;
    std::vector<RowStore> stores_;
  };

  std::vector<GroupTable*> tables_;
  const RowLayout& layout_;
  size_t keyCount_;
  BatchSink& merge_;
  size_t rows_ = 0;
  bool isPartitioned_ = false;
  std::vector<char*> whole_;
  std::atomic<size_t> cursors_ = 0;
};

class GroupsByPartition : public BatchSource {
 public:
  GroupsByPartition(RowCollector& input, BatchSink& update,
                    std::function<GroupTable&(size_t)> tableOf)
      : input_(input), update_(update), tableOf_(std::move(tableOf)), rows_(input.rowCount()) {}

  size_t morselCount() const override { return kHashPartitions; }
  double rowCount() const override { return static_cast<double>(rows_); }
  std::unique_ptr<Cursor> cursor() override { return std::make_unique<GroupingCursor>(*this); }

 private:
  class GroupingCursor : public AddressCursor {
   public:
    explicit GroupingCursor(GroupsByPartition& source)
        : source_(source), worker_(source.cursors_++) {}

    void start(size_t partition) override {
      GroupTable& table = source_.tableOf_(worker_);
      table.clear();
      source_.input_.drain(partition, worker_, source_.update_);
      rest_ = table.groups();
    }

   private:
    GroupsByPartition& source_;
    size_t worker_;
  };

  RowCollector& input_;
  BatchSink& update_;
  std::function<GroupTable&(size_t)> tableOf_;
  size_t rows_;
  std::atomic<size_t> cursors_ = 0;
};

}  // namespace

std::unique_ptr<BatchSource> mergedGroups(std::vector<GroupTable*> tables, const RowLayout& layout,
                                          size_t keyCount, BatchSink& merge) {
  return std::make_unique<MergedGroups>(std::move(tables), layout, keyCount, merge);
}

std::unique_ptr<BatchSource> groupsByPartition(RowCollector& input, BatchSink& update,
                                               std::function<GroupTable&(size_t)> tableOf) {
  return std::make_unique<GroupsByPartition>(input, update, std::move(tableOf));
}

}  // namespace hqlc

#include "runtime/exec/group_table.h"

#include <algorithm>
#include <bit>
#include <span>

namespace hqlc {
namespace {

constexpr uint64_t kAddressMask = (uint64_t{1} << GroupTable::kAddressBits) - 1;
constexpr size_t kFirstEntries = 64;
constexpr size_t kCachedGroups = size_t{1} << 14;
constexpr size_t kSampleBits = size_t{1} << 20;
constexpr size_t kMorselGroups = size_t{1} << 14;

uint64_t hashOf(const char* row) { return *reinterpret_cast<const uint64_t*>(row); }
bool isSampled(uint64_t hash) { return (hash >> 20 & 31) == 0; }
size_t sampleBit(uint64_t hash) { return (hash >> 32) % kSampleBits; }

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
    const uint64_t hash = hashOf(row);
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
    if (hashOf(a) != hashOf(b)) return false;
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
    isPartitioned_ |= tables_.size() > 1 && rows_ > 2 * kCachedGroups;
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

GroupTable::GroupTable(const RowLayout& layout, SpillSpace& spill, bool mayEvict)
    : layout_(layout), spill_(spill), mayEvict_(mayEvict) {
  resize(kFirstEntries);
}

char* GroupTable::insert(GroupTable* table, uint64_t hash) {
  if (table->groups_.size() >= table->capacity_) table->makeRoom();
  char* row = table->arena_.allocate(table->layout_.width());
  *reinterpret_cast<uint64_t*>(row) = hash;
  table->groups_.push_back(row);
  table->index_.first = table->groups_.front();
  table->link(row, hash);
  return row;
}

void GroupTable::prefetch(const uint64_t* hashes, uint32_t count) const {
  if (groups_.size() <= kCachedGroups) return;
  for (const uint64_t hash : std::span(hashes, count))
    __builtin_prefetch(index_.entries + (hash & index_.mask));
  for (const uint64_t hash : std::span(hashes, count)) {
    const uint64_t entry = index_.entries[hash & index_.mask];
    const auto* row = reinterpret_cast<const char*>(entry != 0 ? entry & kAddressMask
                                                               : reinterpret_cast<uint64_t>(this));
    __builtin_prefetch(row);
    __builtin_prefetch(row + layout_.width() - 1);
  }
}

void GroupTable::link(char* row, uint64_t hash) {
  uint64_t position = hash;
  while (index_.entries[position & index_.mask] != 0) ++position;
  index_.entries[position & index_.mask] = (hash & ~kAddressMask) | reinterpret_cast<uint64_t>(row);
}

void GroupTable::resize(size_t entries) {
  entries_.reserve(entries * 8);
  index_.entries = entries_.as<uint64_t>();
  index_.mask = entries - 1;
  // A collision costs a mispredicted branch, so tables that fit the cache anyway are kept sparse.
  capacity_ = entries / (entries <= 4 * kCachedGroups ? 4 : 2);
  std::fill_n(index_.entries, entries, 0);
  constexpr size_t kAhead = 16;
  for (size_t index = 0; index < groups_.size(); ++index) {
    if (index + kAhead < groups_.size())
      __builtin_prefetch(index_.entries + (hashOf(groups_[index + kAhead]) & index_.mask));
    link(groups_[index], hashOf(groups_[index]));
  }
}

void GroupTable::makeRoom() {
  const bool isLarge = arena_.bytes() > memory::limit() / 8 / workerCount();
  const bool outgrewCache =
      groups_.size() >= kCachedGroups && (memory::isTight() || !groupsRecur());
  if (mayEvict_ && (isLarge || outgrewCache || spill_.isForced())) return evict();
  resize((index_.mask + 1) * (groups_.size() < kCachedGroups ? 4 : 2));
}

bool GroupTable::groupsRecur() const {
  if (evicted_.empty()) return false;
  double sampled = 0;
  double seen = 0;
  for (const char* row : groups_) {
    if (!isSampled(hashOf(row))) continue;
    ++sampled;
    seen += evicted_[sampleBit(hashOf(row))] ? 1 : 0;
  }
  const double byChance = static_cast<double>(evictedBits_) / kSampleBits;
  return seen > sampled * (0.5 + byChance);
}

void GroupTable::evict() {
  while (partitions_.size() < kHashPartitions) {
    partitions_.emplace_back(layout_, spill_, RowStore::kSmallPage);
  }
  evicted_.resize(kSampleBits);
  for (const char* row : groups_) {
    const uint64_t hash = hashOf(row);
    partitions_[partitionOf(hash)].appendCopy(row);
    if (!isSampled(hash) || evicted_[sampleBit(hash)]) continue;
    evicted_[sampleBit(hash)] = true;
    ++evictedBits_;
  }
  clear();
  for (RowStore& store : partitions_) store.relieve();
}

void GroupTable::clear() {
  if (groups_.empty()) return;
  groups_.clear();
  index_.first = nullptr;
  arena_.reset();
  resize(index_.mask + 1);
}

size_t GroupTable::bytes() const {
  size_t total = entries_.size() + arena_.bytes();
  for (const RowStore& store : partitions_) total += store.bytes();
  return total;
}

std::unique_ptr<Relay> makeGroupPrefetcher(std::function<GroupTable&(size_t)> tableOf) {
  struct Prefetcher : Relay {
    void consume(size_t worker, size_t morsel, const Batch& batch) override {
      tableOf(worker).prefetch(batch.columns[0].as<uint64_t>(), batch.rows);
      next->consume(worker, morsel, batch);
    }
    std::function<GroupTable&(size_t)> tableOf;
  };
  auto prefetcher = std::make_unique<Prefetcher>();
  prefetcher->tableOf = std::move(tableOf);
  return prefetcher;
}

std::unique_ptr<BatchSource> mergedGroups(std::vector<GroupTable*> tables, const RowLayout& layout,
                                          size_t keyCount, BatchSink& merge) {
  return std::make_unique<MergedGroups>(std::move(tables), layout, keyCount, merge);
}

std::unique_ptr<BatchSource> groupsByPartition(RowCollector& input, BatchSink& update,
                                               std::function<GroupTable&(size_t)> tableOf) {
  return std::make_unique<GroupsByPartition>(input, update, std::move(tableOf));
}

}  // namespace hqlc

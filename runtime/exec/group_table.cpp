#include "runtime/exec/group_table.h"

#include <algorithm>
#include <bit>
#include <span>
#include "runtime/exec/code_combiner.h"

namespace hqlc {
namespace {

constexpr size_t kFirstEntries = 64;
constexpr size_t kFewGroups = 4096;
constexpr size_t kSampleBits = size_t{1} << 20;

bool isSampled(uint64_t hash) { return (hash >> 20 & 31) == 0; }
size_t sampleBit(uint64_t hash) { return (hash >> 32) % kSampleBits; }

}  // namespace

GroupTable::GroupTable(const RowLayout& layout, SpillSpace& spill, Evicts evicts)
    : layout_(layout), spill_(spill), evicts_(evicts) {
  resize(kFirstEntries);
}

char* GroupTable::newRow() {
  const size_t width = layout_.width();
  if (rowRoom_.size() < width) {
    if (blocksInUse_ == rowBlocks_.size()) {
      const size_t bytes =
          std::min(RowStore::kLargePage, std::bit_ceil(groups_.size() * width + 2048));
      rowBlocks_.emplace_back(std::max(bytes - Block::kPadding, width));
    }
    const Block& block = rowBlocks_[blocksInUse_++];
    rowRoom_ = {block.data(), block.size()};
  }
  return std::exchange(rowRoom_, rowRoom_.subspan(width)).data();
}

char* GroupTable::insert(GroupTable* table, uint64_t hash) {
  if (table->groups_.size() >= table->capacity_) table->makeRoom();
  char* row = table->newRow();
  *reinterpret_cast<uint64_t*>(row) = hash;
  table->groups_.push_back(row);
  table->index_.first = table->groups_.front();
  table->link(row, hash);
  return row;
}

GroupTable::Shortcut* GroupTable::shortcuts() {
  if (shortcuts_.data() == nullptr) {
    shortcuts_ = Block(CodeCombiner::kSlots * sizeof(Shortcut));
    std::fill_n(shortcuts_.as<Shortcut>(), CodeCombiner::kSlots, Shortcut{});
  }
  return shortcuts_.as<Shortcut>();
}

void GroupTable::expect(const uint64_t* hashes, uint32_t count) {
  if (groups_.size() >= kFewGroups) {
    lateRowsPerGroup_ = static_cast<double>(rows_) / static_cast<double>(groups_.size());
    if (earlyRowsPerGroup_ == 0) earlyRowsPerGroup_ = lateRowsPerGroup_;
  }
  rows_ += count;
  if (index_.mask < kCachedGroups) return;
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
  capacity_ = entries / (entries <= kCachedGroups ? 4 : 2);
  std::fill_n(index_.entries, entries, 0);
  constexpr size_t kAhead = 16;
  for (size_t index = 0; index < groups_.size(); ++index) {
    if (index + kAhead < groups_.size())
      __builtin_prefetch(index_.entries + (hashOf(groups_[index + kAhead]) & index_.mask));
    link(groups_[index], hashOf(groups_[index]));
  }
}

void GroupTable::makeRoom() {
  const bool isLarge =
      arena_.bytes() + groups_.size() * layout_.width() > memory::limit() / 8 / workerCount();
  const bool isFull = groups_.size() >= (smallTurns_ > 0 ? kFewGroups : kCachedGroups);
  const bool overflows =
      isFull && (memory::isTight() || (evicts_ == Evicts::ForCache && !groupsRecur()));
  if (evicts_ != Evicts::Never && (isLarge || overflows || spill_.isForced())) return startAfresh();
  if (isFull) smallTurns_ = 0;
  resize((index_.mask + 1) * (groups_.size() < kCachedGroups / 4 ? 4 : 2));
}

void GroupTable::startAfresh() {
  // The data may change, so a large table is tried again after this many small ones.
  constexpr size_t kSmallTurns = 256;
  constexpr double kGainWorthSize = 1.25;
  if (smallTurns_ > 0) {
    --smallTurns_;
  } else if (groups_.size() >= kCachedGroups &&
             lateRowsPerGroup_ < earlyRowsPerGroup_ * kGainWorthSize) {
    smallTurns_ = kSmallTurns;
    index_.mask = 4 * kFewGroups - 1;
  }
  evict();
  hasOverflowed_ = true;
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

void GroupTable::evict(const std::vector<char*>& groups) {
  while (partitions_.size() < kHashPartitions) {
    partitions_.emplace_back(layout_, spill_, RowStore::kSmallPage);
  }
  evicted_.resize(kSampleBits);
  for (const char* row : groups) {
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
  // One large turn must not make clearing costly for all the small ones after it.
  const size_t entries = std::min(index_.mask + 1, std::bit_ceil(groups_.size()) * kFirstEntries);
  groups_.clear();
  index_.first = nullptr;
  index_.epoch += kAddressMask + 1;
  if (index_.epoch == 0 && shortcuts_.data() != nullptr)
    std::fill_n(shortcuts(), CodeCombiner::kSlots, Shortcut{});
  rows_ = 0;
  earlyRowsPerGroup_ = lateRowsPerGroup_ = 0;
  arena_.reset();
  constexpr size_t kMostKeptBlocks = 20;
  rowBlocks_.resize(std::min(rowBlocks_.size(), memory::isTight() ? 1 : kMostKeptBlocks));
  blocksInUse_ = 0;
  rowRoom_ = {};
  resize(entries);
}

size_t GroupTable::bytes() const {
  size_t total = entries_.size() + arena_.bytes() + groups_.size() * layout_.width();
  for (const RowStore& store : partitions_) total += store.bytes();
  return total;
}

std::unique_ptr<Relay> makeGroupPrefetcher(std::function<GroupTable&(size_t)> tableOf) {
  struct Prefetcher : Relay {
    void consume(size_t worker, size_t morsel, const Batch& batch) override {
      tableOf(worker).expect(batch.columns[0].as<uint64_t>(), batch.rows);
      next->consume(worker, morsel, batch);
    }
    std::function<GroupTable&(size_t)> tableOf;
  };
  auto prefetcher = std::make_unique<Prefetcher>();
  prefetcher->tableOf = std::move(tableOf);
  return prefetcher;
}

}  // namespace hqlc

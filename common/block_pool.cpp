#include "common/block_pool.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <map>
#include <mutex>
#include <set>
#include <span>

#include "common/diagnostic.h"
#include "common/memory.h"
#include "common/stopwatch.h"

namespace hqlc::block_pool {
namespace {

using Extent = std::span<char>;

constexpr size_t kMegabyte = size_t{1} << 20;
/// A huge page.
constexpr size_t kChunk = 2 * kMegabyte;
constexpr size_t kSmallestBlock = 1024;
/// A larger block is mapped on its own and backed as it is touched, since it may never be filled.
constexpr size_t kLargestPooled = 32 * kMegabyte;

constexpr size_t roundUp(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

/// Aligned to a chunk.
Extent mapMemory(size_t bytes, int advice) {
  void* mapping =
      mmap(nullptr, bytes + kChunk, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) fail("out of memory: the system refused {} bytes", bytes);
  auto* start = static_cast<char*>(mapping);
  const size_t head = -reinterpret_cast<uintptr_t>(start) % kChunk;
  if (head != 0) munmap(start, head);
  munmap(start + head + bytes, kChunk - head);
  madvise(start + head, bytes, advice);
  return {start + head, bytes};
}

/// Extents that touch are joined.
class FreeExtents {
 public:
  size_t bytes() const { return bytes_; }

  void add(Extent extent) {
    if (extent.empty()) return;
    byAddress_.emplace(extent.data(), extent.size());
    bySize_.emplace(extent.size(), extent.data());
    bytes_ += extent.size();
  }

  /// Gives the extent with its free neighbours, which it takes.
  Extent joined(Extent extent) {
    const auto next = byAddress_.find(extent.data() + extent.size());
    const size_t after = next == byAddress_.end() ? 0 : take({next->first, next->second}).size();
    const size_t before = takeEndingAt(extent.data()).size();
    return {extent.data() - before, before + extent.size() + after};
  }

  /// The smallest that is large enough, or an empty one.
  Extent takeFitting(size_t bytes) {
    const auto found = bySize_.lower_bound({bytes, nullptr});
    return found == bySize_.end() ? Extent() : take({found->second, found->first});
  }

  Extent takeEndingAt(char* end) {
    const auto next = byAddress_.lower_bound(end);
    if (next == byAddress_.begin()) return {};
    const auto [start, size] = *std::prev(next);
    return start + size == end ? take({start, size}) : Extent();
  }

 private:
  Extent take(Extent extent) {
    byAddress_.erase(extent.data());
    bySize_.erase({extent.size(), extent.data()});
    bytes_ -= extent.size();
    return extent;
  }

  std::map<char*, size_t> byAddress_;
  std::set<std::pair<size_t, char*>> bySize_;
  size_t bytes_ = 0;
};

/// Cuts blocks from the free extent that fits best, and backs more chunks only if none does.
class SharedPool {
 public:
  char* take(size_t bytes) {
    if (bytes > kLargestPooled) return mapMemory(bytes, MADV_HUGEPAGE).data();
    std::unique_lock lock(mutex_);
    Extent extent = free_.takeFitting(bytes);
    if (extent.empty()) extent = extend(bytes, lock);
    if (extent.size() > bytes) free_.add(free_.joined(extent.subspan(bytes)));
    return extent.data();
  }

  void give(Extent block) {
    if (block.size() > kLargestPooled) return void(munmap(block.data(), block.size()));
    const std::lock_guard lock(mutex_);
    const Extent extent = free_.joined(block);
    const size_t head = -reinterpret_cast<uintptr_t>(extent.data()) % kChunk;
    if (extent.size() < head + kChunk || free_.bytes() + extent.size() <= memory::limit() / 8)
      return free_.add(extent);
    const size_t chunks = (extent.size() - head) / kChunk * kChunk;
    munmap(extent.data() + head, chunks);
    free_.add(extent.first(head));
    free_.add(extent.subspan(head + chunks));
  }

 private:
  Extent extend(size_t bytes, std::unique_lock<std::mutex>& lock) {
    // Zeroing all of the first chunk would take longer than a small query does.
    const bool isFirst = unbacked_.data() == nullptr;
    if (unbacked_.size() < bytes) reserveAddresses();
    const size_t reused = free_.takeEndingAt(unbacked_.data()).size();
    const Extent added = unbacked_.first(roundUp(bytes - reused, kChunk));
    unbacked_ = unbacked_.subspan(added.size());
    lock.unlock();
    if (isFirst) madvise(added.data(), kChunk, MADV_NOHUGEPAGE);
    for (size_t at = isFirst ? kChunk : 0; at < added.size(); at += kChunk) back(added.subspan(at));
    lock.lock();
    return {added.data() - reused, reused + added.size()};
  }

  /// Many at a time, since a change to the mappings waits for every other thread's page faults.
  void reserveAddresses() {
    const Extent rest = std::exchange(unbacked_, mapMemory(4 * kLargestPooled, advice()));
    if (!rest.empty()) munmap(rest.data(), rest.size());
  }

  /// Faults the first of the chunks in at once. A huge page is several times quicker than small
  /// ones, except in a virtual machine that hands its free huge pages back to the host, where it
  /// is eight times slower.
  void back(Extent chunks) {
    constexpr int64_t kSlowFaultNanoseconds = 1'000'000;
    constexpr int kChunksBeforeRetrying = 24;
    if (smallChunksLeft_ > 0) {
      madvise(chunks.data(), kChunk, MADV_POPULATE_WRITE);
      if (--smallChunksLeft_ != 0) return;
    } else {
      const Stopwatch fault;
      *static_cast<volatile char*>(chunks.data()) = 0;
      if (fault.nanoseconds() <= kSlowFaultNanoseconds) return;
      smallChunksLeft_ = kChunksBeforeRetrying;
    }
    const std::lock_guard lock(mutex_);
    for (const Extent later : {chunks.subspan(kChunk), unbacked_})
      madvise(later.data(), later.size(), advice());
  }

  int advice() const { return smallChunksLeft_ > 0 ? MADV_NOHUGEPAGE : MADV_HUGEPAGE; }

  std::mutex mutex_;
  FreeExtents free_;
  Extent unbacked_;
  std::atomic<int> smallChunksLeft_ = 0;
};

SharedPool& sharedPool() {
  static auto* const instance = new SharedPool;  // Never destroyed: static objects hold blocks.
  return *instance;
}

/// The blocks that this thread freed last, oldest first. They are still in its core's cache, from
/// which another core would be slow to fetch them.
class RecentBlocks {
 public:
  char* take(size_t bytes) {
    for (size_t index = count_; index-- > 0;) {
      if (blocks_[index].size() == bytes) return remove(index).data();
    }
    return sharedPool().take(bytes);
  }

  void give(Extent block) {
    const size_t mostBytes = std::min(kChunk, memory::limit() / 256);
    if (isClosed_ || block.size() > mostBytes / 2) return sharedPool().give(block);
    thread_local const Closer closer{this};
    while (count_ == blocks_.size() || bytes_ + block.size() > mostBytes)
      sharedPool().give(remove(0));
    blocks_[count_++] = block;
    bytes_ += block.size();
  }

 private:
  /// Other objects of an ending thread may free blocks later, so this class has no destructor.
  struct Closer {
    ~Closer() {
      owner->isClosed_ = true;
      while (owner->count_ > 0) sharedPool().give(owner->remove(0));
    }
    RecentBlocks* owner;
  };

  Extent remove(size_t index) {
    const Extent block = blocks_[index];
    std::copy(blocks_.begin() + index + 1, blocks_.begin() + count_--, blocks_.begin() + index);
    bytes_ -= block.size();
    return block;
  }

  std::array<Extent, 64> blocks_{};
  size_t count_ = 0;
  size_t bytes_ = 0;
  bool isClosed_ = false;
};

constinit thread_local RecentBlocks recentBlocks;

}  // namespace

size_t roundedSize(size_t bytes) {
  // Few sizes, so that a freed block often fits the next, yet little is wasted.
  constexpr size_t kSizesPerDoubling = 8;
  return roundUp(bytes,
                 std::clamp(std::bit_floor(bytes) / kSizesPerDoubling, kSmallestBlock, kChunk));
}

char* take(size_t bytes) { return recentBlocks.take(bytes); }

void give(char* block, size_t bytes) { recentBlocks.give({block, bytes}); }

}  // namespace hqlc::block_pool

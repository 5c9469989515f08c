#include "common/memory.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdio>
#include <cstdlib>

#include "common/block_pool.h"
#include "common/cancellation.h"
#include "common/diagnostic.h"

namespace hqlc {
namespace {

constexpr size_t kMegabyte = size_t{1} << 20;
// Scan and write buffers cannot spill, so they may take this much beyond the limit.
constexpr size_t kUnspillableAllowance = 96 * kMegabyte;

#if __has_feature(address_sanitizer)
constexpr bool kPooled = false;  // The sanitizer sees only what comes from malloc.
#else
constexpr bool kPooled = true;
#endif

std::atomic<size_t> limitBytes = 0;
std::atomic<size_t> usedBytes = 0;
std::atomic<size_t> peakBytes = 0;

size_t defaultLimit() {
  size_t available = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const char* path :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (FILE* file = std::fopen(path, "re")) {
      size_t allowed = 0;
      if (std::fscanf(file, "%zu", &allowed) == 1) available = std::min(available, allowed);
      std::fclose(file);
    }
  }
  return available / 5 * 3;
}

void charge(size_t bytes) {
  const size_t now = usedBytes.fetch_add(bytes, std::memory_order_relaxed) + bytes;
  if (now > kUnspillableAllowance && now - kUnspillableAllowance > memory::limit() / 4 * 5) {
    usedBytes.fetch_sub(bytes, std::memory_order_relaxed);
    fail("out of memory: the statement needs more than the limit of {} MB; raise --memory-limit",
         memory::limit() / kMegabyte);
  }
  if (now > peakBytes.load(std::memory_order_relaxed))
    peakBytes.store(now, std::memory_order_relaxed);
}

}  // namespace

namespace memory {

void setLimit(size_t bytes) { limitBytes = bytes; }

size_t limit() {
  if (limitBytes.load(std::memory_order_relaxed) == 0) limitBytes = defaultLimit();
  return limitBytes.load(std::memory_order_relaxed);
}

size_t used() { return usedBytes.load(std::memory_order_relaxed); }
size_t peak() { return peakBytes.load(std::memory_order_relaxed); }
bool isTight() { return used() > limit() / 4 * 3; }

}  // namespace memory

Block::Block(size_t bytes) {
  constexpr size_t kLargest = size_t{1} << 46;  // Keeps the sums below from wrapping.
  const size_t padded = std::min(bytes, kLargest) + kPadding;
  const size_t rounded = kPooled ? block_pool::roundedSize(padded) : (padded + 63) / 64 * 64;
  charge(rounded);
  data_ = kPooled ? block_pool::take(rounded) : static_cast<char*>(std::aligned_alloc(64, rounded));
  size_ = rounded - kPadding;
}

Block::~Block() {
  if (data_ == nullptr) return;
  usedBytes.fetch_sub(size_ + kPadding, std::memory_order_relaxed);
  kPooled ? block_pool::give(data_, size_ + kPadding) : std::free(data_);
}

void Block::grow(size_t bytes, size_t kept) {
  Block larger(std::max(bytes, size_ + size_ / 2));
  if (kept != 0) std::memcpy(larger.data_, data_, kept);
  swap(larger);
}

void Arena::addBlock(size_t bytes) {
  checkCancelled();
  constexpr size_t kFirstStep = 4096;
  constexpr size_t kLargestStep = size_t{256} * 1024;
  const size_t step = std::min(std::bit_ceil(bytes_ + kFirstStep), kLargestStep);
  const Block& block = blocks_.emplace_back(std::max(bytes, step - Block::kPadding));
  bytes_ += block.size();
  next_ = block.data();
  end_ = next_ + block.size();
}

void Arena::reset() {
  if (blocks_.empty()) return;
  blocks_.erase(blocks_.begin(), blocks_.end() - 1);
  bytes_ = blocks_[0].size();
  next_ = blocks_[0].data();
}

}  // namespace hqlc

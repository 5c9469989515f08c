#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

#include "common/short_bytes.h"

namespace hqlc {

/// The one budget of the process. Every Block counts against it.
namespace memory {

void setLimit(size_t bytes);
/// Defaults to a share of what the machine or cgroup allows.
size_t limit();
size_t used();
size_t peak();
/// True when whatever can spill should. Allocation fails only well past this point.
bool isTight();

}  // namespace memory

/// Uninitialised memory, aligned to 64 bytes. Freed blocks are reused, so the steady state has no
/// page faults. Throws Error when the budget is exhausted.
class Block {
 public:
  /// Readable and writable past the end of every block, so SIMD loops need no tail case.
  static constexpr size_t kPadding = 64;

  Block() = default;
  /// The size may come out larger than asked.
  explicit Block(size_t bytes);
  Block(Block&& other) noexcept { swap(other); }
  Block& operator=(Block&& other) noexcept {
    Block(std::move(other)).swap(*this);
    return *this;
  }
  ~Block();

  char* data() const { return data_; }
  size_t size() const { return size_; }
  template <typename T>
  T* as() const {
    return reinterpret_cast<T*>(data_);
  }
  /// Grows to at least `bytes`, keeping the first `kept` bytes.
  void reserve(size_t bytes, size_t kept = 0) {
    if (bytes > size_ || data_ == nullptr) grow(bytes, kept);
  }

 private:
  void grow(size_t bytes, size_t kept);
  void swap(Block& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  char* data_ = nullptr;
  size_t size_ = 0;
};

/// Bump allocation, freed all at once. For one thread at a time.
class Arena {
 public:
  /// Aligned to 8 bytes.
  char* allocate(size_t bytes) {
    bytes = (bytes + 7) & ~size_t{7};
    if (bytes >= static_cast<size_t>(end_ - next_)) addBlock(bytes);
    return std::exchange(next_, next_ + bytes);
  }
  std::string_view copy(std::string_view text) {
    char* target = allocate(text.size());
    copyBytes(target, text.data(), text.size());
    return {target, text.size()};
  }
  /// Forgets everything, but keeps one block for reuse.
  void reset();
  size_t bytes() const { return bytes_; }

 private:
  void addBlock(size_t bytes);

  char* next_ = nullptr;
  char* end_ = nullptr;
  size_t bytes_ = 0;
  std::vector<Block> blocks_;
};

}  // namespace hqlc

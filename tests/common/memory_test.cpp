#include "common/memory.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <thread>

namespace hqlc {
namespace {

/// Whether blocks of many sizes, made and freed at random, all keep what was written to them.
bool blocksStayApart(unsigned seed) {
  constexpr size_t kStride = 512;
  std::mt19937 random(seed);
  std::vector<Block> blocks(40);
  bool isSound = true;
  for (int turn = 0; turn < 1500; ++turn) {
    const size_t index = random() % blocks.size();
    const auto mark = static_cast<char>(seed * blocks.size() + index);
    Block& block = blocks[index];
    for (size_t at = 0; at < block.size(); at += kStride) isSound &= block.data()[at] == mark;
    const size_t bytes = random() % (size_t{2} << random() % 22);
    block = Block(bytes);
    isSound &= block.size() >= bytes && reinterpret_cast<uintptr_t>(block.data()) % 64 == 0;
    for (size_t at = 0; at < block.size(); at += kStride) block.data()[at] = mark;
    block.data()[block.size() + Block::kPadding - 1] = mark;
  }
  return isSound;
}

TEST_CASE("blocks never overlap, even while memory goes back to the system") {
  const size_t before = memory::limit();
  const size_t usedBefore = memory::used();
  for (const size_t limit : {before, size_t{16} << 20}) {
    memory::setLimit(limit);
    bool otherIsSound = false;
    std::thread other([&] { otherIsSound = blocksStayApart(1); });
    CHECK(blocksStayApart(2));
    other.join();
    CHECK(otherIsSound);
    CHECK(memory::used() == usedBefore);
  }
  memory::setLimit(before);
}

TEST_CASE("a block is at most an eighth larger than asked") {
  for (size_t bytes = 10'000; bytes < 50'000'000; bytes += bytes / 3)
    CHECK(Block(bytes).size() <= bytes + bytes / 8);
}

}  // namespace
}  // namespace hqlc

#include "runtime/exec/scan_morsels.h"

#include <doctest/doctest.h>

namespace hqlc {
namespace {

struct EvenFile : DataFile {
  EvenFile(size_t splits, Divisibility each) : splits(splits), each(each) {}
  size_t splitCount() const override { return splits; }
  Divisibility divisibility(size_t) const override { return each; }

  size_t splits;
  Divisibility each;
};

/// The rows of each morsel, which must follow each other without a gap.
std::vector<uint64_t> sizesOf(const EvenFile& file, size_t workers, bool keepsSplitsWhole = false) {
  const FileInfo info{"file", 1000};
  ScanSpec spec;
  spec.files = {{.info = &info, .data = &file}};
  spec.keepsSplitsWhole = keepsSplitsWhole;
  std::vector<uint64_t> sizes;
  uint64_t next = 0;
  for (const ScanMorsel& morsel : cutMorsels(spec, workers)) {
    const auto [first, end] = morsel.rows.value_or(std::pair(uint64_t{0}, file.each.rows));
    REQUIRE(morsel.split * file.each.rows + first == next);
    sizes.push_back(end - first);
    next += end - first;
  }
  REQUIRE(next == file.splits * file.each.rows);
  return sizes;
}

using Sizes = std::vector<uint64_t>;

TEST_CASE("only the end of a scan is cut into pieces") {
  const EvenFile file(3, {200'000, 50'000});
  CHECK(sizesOf(file, 2) == Sizes{200'000, 200'000, 100'000, 50'000, 50'000});
  CHECK(sizesOf(file, 1) == Sizes{200'000, 200'000, 200'000});
  CHECK(sizesOf(file, 2, true) == Sizes{200'000, 200'000, 200'000});
}

TEST_CASE("a split of one page, or of few rows, stays whole") {
  CHECK(sizesOf({1, {120'000, 240'000}}, 8) == Sizes{120'000});
  CHECK(sizesOf({1, {20'000, 100}}, 8) == Sizes{20'000});
  CHECK(sizesOf({2, {}}, 8) == Sizes{0, 0});
}

}  // namespace
}  // namespace hqlc

#include "runtime/formats/text/delimiter_index.h"

#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <random>

#include "common/strings.h"

namespace hqlc {
namespace {

TEST_CASE("every instruction set finds the same fields") {
  std::mt19937 random(6);
  std::string text;
  while (text.size() < 30'000) {
    // Runs of delimiters fill whole vectors; runs of letters leave them empty.
    text.append(random() % 4 == 0 ? random() % 130 : 1, "ab,,\n"[random() % 5]);
  }
  const std::vector<std::string_view> expected = split(text, '\n');
  const Block block(text.size() + 1);
  const std::string_view padded(block.data(), (text + "\n").copy(block.data(), block.size()));

  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    INFO(std::string(hwy::TargetName(target)));
    hwy::SetSupportedTargetsForTest(target);
    DelimiterIndex index;
    const IndexedLines lines = index.build(padded, ',', std::nullopt);
    REQUIRE(lines.count == expected.size());
    size_t total = 0;
    for (uint32_t row = 0; row < lines.count; ++row) {
      std::vector<std::string_view> fields;
      for (uint32_t entry = lines.first[row]; entry < lines.last[row]; ++entry) {
        fields.push_back(lines.between(entry, entry + 1));
      }
      if (fields != split(expected[row], ',')) FAIL("line " << row << " differs");
      total += fields.size();
    }
    CHECK(countDelimiters(padded, ',') == total);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace hqlc

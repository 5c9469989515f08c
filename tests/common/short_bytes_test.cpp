#include "common/short_bytes.h"

#include <doctest/doctest.h>

#include <numeric>
#include <vector>

namespace hqlc {

TEST_CASE("bytes of every size are copied and compared whole, and no further") {
  for (size_t size = 0; size <= 2 * kMostCoveredBytes; ++size) {
    std::vector<char> from(size);
    std::iota(from.begin(), from.end(), 1);
    std::vector<char> to(size + 2);
    copyBytes(to.data() + 1, from.data(), size);
    REQUIRE(std::equal(from.begin(), from.end(), to.begin() + 1));
    REQUIRE((to.front() == 0 && to.back() == 0));
    REQUIRE(equalBytes(from.data(), to.data() + 1, size));
    for (char& byte : from) {
      byte ^= 0x40;
      REQUIRE(!equalBytes(from.data(), to.data() + 1, size));
      byte ^= 0x40;
    }
  }
}

}  // namespace hqlc

#include "runtime/formats/columnar/bit_packing.h"

#include <doctest/doctest.h>

#include <random>

#include "common/memory.h"
#include "runtime/formats/parquet/hybrid.h"

namespace hqlc {
namespace {

TEST_CASE("the two bit orders unpack the numbers 0 to 7 as their specifications show") {
  const std::string padding(Block::kPadding, '\0');
  uint32_t little[8];
  uint64_t big[8];
  unpackLittle(("\x88\xC6\xFA" + padding).data(), 3, 8, little);
  unpackBig(("\x05\x39\x77" + padding).data(), 3, 8, big);
  for (uint32_t i = 0; i < 8; ++i) CHECK((little[i] == i && big[i] == i));
}

TEST_CASE("runs of every width read back from any starting point") {
  std::mt19937 random(1);
  for (uint32_t width = 1; width <= 32; ++width) {
    std::vector<uint32_t> values;
    while (values.size() < 1500)
      values.insert(values.end(), random() % 40 == 0 ? random() % 100 : 1,
                    random() >> (32 - width));
    std::string bytes;
    parquet::appendHybrid(values.data(), values.size(), width, bytes);
    const size_t size = bytes.size();
    bytes.append(Block::kPadding, '\0');

    parquet::HybridDecoder decoder({bytes.data(), size}, width);
    for (size_t first = random() % 9; first < 1400; first += random() % 30) {
      const uint32_t count = random() % 100;
      uint32_t read[100 + parquet::HybridDecoder::kOverrun];
      decoder.read(first, count, read);
      REQUIRE(std::equal(read, read + count, values.begin() + first));
      first += count;
    }
  }
}

}  // namespace
}  // namespace hqlc

#include "runtime/formats/codec.h"

#include <doctest/doctest.h>

#include "formats/table_fixture.h"

namespace hqlc {
namespace {

TEST_CASE("a compressed block of no bytes is refused") {
  for (const Codec codec :
       {Codec::Snappy, Codec::Deflate, Codec::Zlib, Codec::Gzip, Codec::Lz4, Codec::Bzip2}) {
    INFO(codecName(codec));
    Block buffer;
    const std::string error = fixture::errorOf([&] { decompress(codec, "", buffer); });
    CHECK(error.find("it is not valid") != std::string::npos);
  }
}

}  // namespace
}  // namespace hqlc

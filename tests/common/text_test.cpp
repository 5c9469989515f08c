#include "common/values/text.h"

#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <random>

#include "common/values/decimal.h"
#include "common/values/parse.h"

namespace hqlc {

TEST_CASE("floating-point numbers print as in Java 8") {
  constexpr std::pair<double, std::string_view> kDoubles[] = {
      {0.0, "0.0"},           {-0.0, "-0.0"},
      {100.0, "100.0"},       {0.001, "0.001"},
      {0.00099, "9.9E-4"},    {9999999.5, "9999999.5"},
      {1e7, "1.0E7"},         {0x1p63, "9.223372036854776E18"},
      {-1.5e300, "-1.5E300"}, {0x1p60, "1.15292150460684698E18"}};
  for (const auto& [value, text] : kDoubles) CHECK(toText(Value::ofDouble(value)) == text);
  CHECK(toText({TypeKind::Float, Datum::of(0x1p31F)}) == "2.14748365E9");
  CHECK(toText({TypeKind::Float, Datum::of(0.1F)}) == "0.1");
}

TEST_CASE("printed doubles read back the same") {
  std::mt19937_64 random(1);
  for (int i = 0; i < 20'000; ++i) {
    const double value = i % 2 == 0 ? std::bit_cast<double>(random())
                                    : static_cast<double>(random() >> i % 64) / 1000;
    if (!std::isnan(value)) REQUIRE(parseDouble(toText(Value::ofDouble(value))).value() == value);
  }
}

TEST_CASE("a double that is a short decimal has just those digits") {
  std::mt19937_64 random(3);
  for (int i = 0; i < 20'000; ++i) {
    const auto unscaled = static_cast<int64_t>(random() % powerOfTen(i % 15)) * 10 + 1 + i % 9;
    const auto scale = static_cast<int>(1 + random() % 18);
    const Decimal digits = javaDigits(decimalToDouble(unscaled, scale));
    REQUIRE((digits.unscaled == unscaled && digits.scale == scale));
  }
}

TEST_CASE("printed decimals read back the same") {
  std::mt19937_64 random(2);
  for (int i = 0; i < 20'000; ++i) {
    const auto bits = static_cast<Int128>(UInt128{random()} << 64 | random());
    const Int128 unscaled = bits % powerOfTen(static_cast<int>(random() % 39));
    const auto scale = static_cast<int>(random() % 39);
    std::string text;
    appendDecimal(text, unscaled, scale);
    CAPTURE(text);
    REQUIRE((parseDecimal(text, 38, scale).value() == unscaled));
    REQUIRE(decimalToDouble(unscaled, scale) == parseDouble(text).value());
  }
}

}  // namespace hqlc

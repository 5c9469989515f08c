#include <doctest/doctest.h>

#include <random>

#include "common/values/value.h"
#include "runtime/exec/sort_key_reader.h"

namespace hqlc {
namespace {

/// Numbers of every length, and text full of the bytes that keys escape.
Datum randomValue(std::mt19937_64& random, const Type& type, Arena& arena) {
  const auto anyLength = [&] { return static_cast<int64_t>(random()) >> random() % 64; };
  if (random() % 8 == 0) return {};
  switch (type.physical()) {
    case Physical::Bool: return Datum::of(random() % 2 == 0);
    case Physical::Int32: return Datum::of(static_cast<int32_t>(anyLength()));
    case Physical::Int64: return Datum::of(anyLength());
    case Physical::Int128: return Datum::of(Int128{anyLength()} * anyLength());
    case Physical::Float: return Datum::of(static_cast<float>(anyLength()));
    case Physical::Double: return Datum::of(static_cast<double>(anyLength()));
    case Physical::Bytes: break;
  }
  const std::string_view letters = random() % 2 == 0 ? "ab\xff" : std::string_view("\0\1\2\xfe", 4);
  std::string text(random() % 30, ' ');
  for (char& byte : text) byte = letters[random() % letters.size()];
  return Datum::ofBytes(arena.copy(text));
}

TEST_CASE("values come back out of sort keys") {
  using enum TypeKind;
  const std::vector<Type> types = {String, Float, Int, Boolean, Double, BigInt, Timestamp, Binary};
  std::mt19937_64 random(1);
  for (int round = 0; round < 8; ++round) {
    constexpr uint32_t kRows = 500;
    Arena arena;
    SortKeyWriter writer;
    writer.start(kRows);
    std::vector<VectorBuffer> columns;
    std::vector<SortOrder> orders;
    for (const Type& type : types) {
      const VectorBuffer& column = columns.emplace_back(type.width());
      for (uint32_t row = 0; row < kRows; ++row) column.set(row, randomValue(random, type, arena));
      writer.measure(type, column.vector());
      orders.push_back({.descending = random() % 2 == 0, .nullsFirst = random() % 2 == 0});
    }
    writer.layOut();
    for (size_t key = 0; key < types.size(); ++key)
      writer.add(types[key], columns[key].vector(), orders[key]);

    std::vector<StringRef> keys(kRows + 1);
    std::vector<const char*> rows;
    for (uint32_t row = 0; row < kRows; ++row)
      rows.push_back(reinterpret_cast<const char*>(&(keys[row] = StringRef(writer.key(row)))));
    SortKeyReader reader;
    reader.start(rows);
    for (size_t key = 0; key < types.size(); ++key) {
      const Type& type = types[key];
      const VectorBuffer restored(type.width());
      reader.read(type, orders[key], restored);
      for (uint32_t row = 0; row < kRows; ++row) {
        const Datum given = columns[key].vector().at(row, type.width());
        const Datum got = restored.vector().at(row, type.width());
        REQUIRE(got.isNull == given.isNull);
        if (!got.isNull) REQUIRE(compareValues(type, got, given) == 0);
      }
    }
  }
}

}  // namespace
}  // namespace hqlc

#include <doctest/doctest.h>

#include "formats/same_rows.h"
#include "formats/table_fixture.h"

namespace hqlc::fixture {
namespace {

TEST_CASE("every row format reads back the rows that it wrote") {
  std::mt19937 random(1);
  for (const FormatCase& format : rowFormatCases()) {
    INFO(format.name);
    TestTable table(format.spec);
    const size_t count = format.name.find('-') == std::string::npos ? 2500 : 600;
    std::vector<Row> rows = randomRows(random, table.columns(), count, format.limits);
    const std::string bytes = table.encode(rows);
    requireSameRows(table.read(bytes), rows);
    CHECK(table.warnings.empty());
    CHECK(errorOf([&] { table.format().checkLoadable(table.save(bytes)); }) == "");

    for (Row& row : rows) row = {row.back(), row[1]};
    requireSameRows(table.read(bytes, {static_cast<uint32_t>(table.columns().size() - 1), 1}),
                    rows);
    if (const std::string empty = table.encode({}); !empty.empty())
      CHECK(table.read(empty).empty());
  }
}

TEST_CASE("the splits of a large file have each row once, in order") {
  std::mt19937 random(2);
  std::vector<Row> rows;
  for (int id = 0; id < 14'000; ++id) {
    std::string noise(id == 9000 ? 9 << 20 : random() % 1400, 'x');
    for (size_t at = 0; at < std::min<size_t>(noise.size(), 1400); ++at) noise[at] += random() % 3;
    rows.push_back({Value::ofInt(id), Value::ofString(noise)});
  }
  for (FormatCase format : rowFormatCases()) {
    const std::string names = " text json sequence sequence-block rc-binary avro-null text-gzip ";
    if (names.find(" " + format.name + " ") == std::string::npos) continue;
    INFO(format.name);
    format.spec.columns = "id:int,noise:string";
    TestTable table(format.spec);
    const std::string bytes = table.encode(rows);
    CHECK((table.format().open(table.save(bytes))->splitCount() > 1) ==
          (format.name != "text-gzip"));
    requireSameRows(table.read(bytes), rows);
  }
}

TEST_CASE("a file that is cut short is refused by name") {
  std::mt19937 random(3);
  for (const FormatCase& format : rowFormatCases()) {
    const bool isPlainText = format.spec.storedAs == "TEXTFILE" && format.spec.settings.empty();
    // A SequenceFile cut between two records is a whole, shorter one.
    const bool hasRecords = format.name.starts_with("sequence") && format.name != "sequence-block";
    if (isPlainText) continue;
    TestTable table(format.spec);
    const std::string bytes = table.encode(randomRows(random, table.columns(), 50, format.limits));
    for (const size_t size : {size_t{2}, size_t{16}, bytes.size() / 2, bytes.size() - 1}) {
      if (hasRecords && size == bytes.size() / 2) continue;
      INFO(format.name << " cut to " << size);
      CHECK(errorOf([&] { table.read(bytes.substr(0, size)); }).find("hqlc-table-") != bytes.npos);
    }
  }
}

TEST_CASE("a changed byte gives rows or an error that names the file") {
  std::mt19937 random(4);
  for (const FormatCase& format : rowFormatCases()) {
    TestTable table(format.spec);
    const std::vector<Row> rows = randomRows(random, table.columns(), 12, format.limits);
    const std::string bytes = table.encode(rows);
    for (int attempt = 0; attempt < 40; ++attempt) {
      std::string damaged = bytes;
      damaged[random() % damaged.size()] ^= static_cast<char>(1 + random() % 255);
      std::vector<Row> read;
      const std::string error = errorOf([&] { read = table.read(damaged); });
      INFO(format.name << ": " << error);
      CHECK((error.empty() || error.find("hqlc-table-") != std::string::npos));
      if (error.empty() && format.name == "text-gzip") requireSameRows(read, rows);
    }
  }
}

TEST_CASE("an older partition's columns are converted, and new ones are NULL") {
  for (const std::string_view format : {"TEXTFILE", "SEQUENCEFILE", "RCFILE"}) {
    const TestTable old({.columns = "a:int,b:string,gone:int", .storedAs = format});
    const std::string bytes =
        old.encode({{Value::ofInt(7), Value::ofString("2.5"), Value::ofInt(1)}});
    TestTable table({.columns = "x:string,y:double,added:int",
                     .storedAs = format,
                     .storedColumns = "a:int,b:string"});
    CHECK(table.readText(bytes) == Lines{"7|2.5|NULL"});
  }
}

TEST_CASE("LOAD refuses a file of another container, naming the one that reads it") {
  const std::string_view formats[] = {"TEXTFILE", "SEQUENCEFILE", "RCFILE", "AVRO"};
  for (const std::string_view written : formats) {
    const std::string bytes = TestTable({"a:int", {}, "", written}).encode({{Value::ofInt(1)}});
    for (const std::string_view declared : formats) {
      TestTable table({"a:int", {}, "", declared});
      const std::string error = errorOf([&] { table.format().checkLoadable(table.save(bytes)); });
      CHECK((error.find("table STORED AS " + std::string(written)) != error.npos) ==
            (written != declared));
    }
  }
}

}  // namespace
}  // namespace hqlc::fixture

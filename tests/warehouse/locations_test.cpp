#include <doctest/doctest.h>

#include <random>

#include "common/catalog/partition_name.h"
#include "common/diagnostic.h"
#include "runtime/warehouse/file_system.h"
#include "warehouse/sandbox.h"

namespace hqlc::test {
namespace {

TEST_CASE("partition names are Hive's") {
  const std::vector<Column> keys = {{"dt"}, {"city"}};
  CHECK(partitionName(keys, {"2024-01-02 03:04", "北京/../%"}) ==
        "dt=2024-01-02 03%3A04/city=北京%2F..%2F%25");
  CHECK(partitionName(keys, {""}) == "dt=__HIVE_DEFAULT_PARTITION__");
  CHECK(parsePartitionName(keys, "DT=a%3Db/city=100%") == std::vector<std::string>{"a=b", "100%"});
  for (const char* name : {"city=x", "dt=", "dt", "dt=a=b", "dt=a/city=b/more=c"}) {
    CHECK_FALSE(parsePartitionName(keys, name));
  }
}

TEST_CASE("any value survives escaping, as one folder name") {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string value(1 + random() % 6, '\0');
    for (char& byte : value)
      byte = random() % 2 == 0 ? "%/2F"[random() % 4] : static_cast<char>(random());
    const std::string name = escapePathName(value);
    REQUIRE(name.find_first_of(std::string("/=\0", 3)) == std::string::npos);
    REQUIRE(unescapePathName(name) == value);
  }
}

TEST_CASE("URIs map to local folders") {
  const Sandbox box;
  Session session{.user = "ann"};
  const Locations locations(
      box / "warehouse",
      {{"hdfs://prod/data", box / "data"}, {"hdfs://prod/data/raw", box / "raw"}},
      OutsidePaths::Followed, session);
  CHECK(locations.resolve("a/../b") == box / "work/b");
  CHECK(locations.resolve("file://" + box / "x/") == box / "x");
  CHECK(locations.resolve("hdfs://node:8020/a") == box / "warehouse/hdfs.fs/a");
  CHECK(locations.resolve("hdfs:///../../a") == box / "warehouse/hdfs.fs/a");
  CHECK(locations.resolve("s3a://bucket/a") == box / "warehouse/s3.fs/bucket/a");
  CHECK(locations.resolve("hdfs:///user/hive/warehouse/t") == box / "warehouse/t");
  CHECK(locations.resolve("hdfs://prod/data/raw/a") == box / "raw/a");
  CHECK(locations.resolve("hdfs://prod/data/rawer") == box / "data/rawer");
  for (const std::string& path : {std::string(), std::string("s3://../x"), std::string("hfds:///x"),
                                  std::string("file://host/x"), box / "warehouse/.hqlc/version"}) {
    CHECK_THROWS_AS(locations.qualify(path), Error);
  }

  session.settings.set("fs.defaultFS", "hdfs://prod");
  CHECK(locations.qualify("/data/a") == "hdfs://prod/data/a");
  CHECK(locations.qualify("a") == "hdfs://prod/user/ann/a");
  CHECK(locations.qualifyLocal("a") == box / "work/a");
  CHECK_THROWS_AS(locations.qualifyLocal("hdfs:///a"), Error);
}

TEST_CASE("a confined connection stays in the warehouse and its mounts") {
  const Sandbox box;
  box.write("warehouse/t/data", "");
  FileSystem::local().makeLink(box / "warehouse/link", box / "home");
  const Session session;
  const Locations locations(box / "warehouse", {{"s3://bucket", box / "data"}},
                            OutsidePaths::Refused, session);
  CHECK(locations.resolve("s3://bucket/a") == box / "data/a");
  CHECK(locations.resolve(box / "warehouse/t") == box / "warehouse/t");
  CHECK_THROWS_AS(locations.qualify(box / "home"), Error);
  CHECK_THROWS_AS(locations.qualify(box / "warehouse/link/x"), Error);
  CHECK_THROWS_AS(locations.match(box / "warehouse/l*"), Error);
}

}  // namespace
}  // namespace hqlc::test

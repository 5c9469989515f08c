#include "driver/connection.h"

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>

#include "common/values/text.h"

namespace hqlc {
namespace {

namespace fs = std::filesystem;

/// Keeps the first column of every row, and the first error.
class Recorder : public Client, private BatchSink {
 public:
  BatchSink& openResult(const ResultSchema& schema) override {
    type_ = schema.columns[0].type;
    return *this;
  }
  void report(const Diagnostics& diagnostics) override {
    if (hasErrors(diagnostics)) text += "error: " + diagnostics[0].message;
  }

  std::string text;

 private:
  void consume(size_t, size_t, const Batch& batch) override {
    for (uint32_t row = 0; row < batch.rows; ++row)
      text += toText({type_, batch.columns[0].at(row, type_.width())});
  }

  Type type_;
};

std::string answer(Connection& connection, const std::string& sql) {
  Recorder recorder;
  connection.run(makeScript("test", sql), recorder);
  return recorder.text;
}

struct Folder {
  Folder() { REQUIRE(mkdtemp(path.data()) != nullptr); }
  ~Folder() { fs::remove_all(path); }
  ConnectionOptions options(bool restricted = false) const {
    return {.project = {.warehouse = path + "/warehouse"}, .restricted = restricted};
  }

  std::string path = (fs::temp_directory_path() / "hqlc-connection-XXXXXX").string();
};

TEST_CASE("connections share tables and nothing else") {
  const Folder folder;
  Connection first(folder.options());
  Connection second(folder.options());
  CHECK(answer(first,
               "CREATE DATABASE d; USE d; CREATE TABLE t AS SELECT 'kept' AS s; SET k=v;"
               "CREATE TEMPORARY TABLE t AS SELECT 'mine' AS s")
            .empty());
  CHECK(answer(first, "SELECT s FROM t") == "mine");
  CHECK(answer(second, "SELECT s FROM d.t") == "kept");
  CHECK(answer(second, "SELECT current_database(); SET k") == "defaultk is undefined");
}

TEST_CASE("a restricted connection reaches nothing outside the warehouse") {
  const Folder folder;
  Connection connection(folder.options(true));
  const std::string outside = "'" + folder.path + "/outside'";
  CHECK(answer(connection, "CREATE TABLE t AS SELECT 1 AS a; SELECT '${env:PATH}'") ==
        "${env:PATH}");
  for (const std::string& sql : std::vector<std::string>{
           "!true",
           "SOURCE " + folder.path + "/outside",
           "SELECT TRANSFORM(a) USING 'cat' FROM t",
           "SELECT 1 FROM t WHERE a IN (SELECT key FROM (SELECT TRANSFORM(a) USING 'cat' FROM t) "
           "u)",
           "CREATE EXTERNAL TABLE e (s STRING) LOCATION " + outside,
           "INSERT OVERWRITE LOCAL DIRECTORY " + outside + " SELECT 1",
           "EXPORT TABLE t TO " + outside,
           "dfs -mkdir " + folder.path + "/outside",
       }) {
    CAPTURE(sql);
    CHECK(answer(connection, sql).starts_with("error: "));
  }
  CHECK_FALSE(fs::exists(folder.path + "/outside"));
}

}  // namespace
}  // namespace hqlc

#include "analyzer/analyze.h"

#include <doctest/doctest.h>

#include "codegen/execution.h"
#include "common/strings.h"
#include "frontend/parser.h"

namespace hqlc {
namespace {

/// The rules of what lint's analysis finds in the script, in order.
std::string rulesIn(const std::string& script) {
  const SourceFile file("test", script);
  const auto constants = makeConstantEvaluator();
  ScriptState state{.tolerant = true};
  const auto lookUp = [&](std::string_view name) {
    return findVariable(name, state.variables, state.session.settings);
  };
  ScriptReader reader(file, {.variables = lookUp, .tolerant = true});
  Diagnostics diagnostics;
  while (const auto text = reader.next()) {
    const ast::StatementPtr statement = parseStatement(*text, diagnostics);
    if (statement)
      advance(analyze(*statement, {state.catalog, state.session, *constants, true}, diagnostics),
              state);
  }
  std::vector<std::string> rules;
  for (const Diagnostic& each : diagnostics) rules.push_back(each.rule);
  return join(rules, " ");
}

TEST_CASE("tolerant analysis is silent about what it cannot know") {
  for (const char* script : {
           "USE elsewhere; ALTER TABLE t ADD COLUMNS (a INT); TRUNCATE TABLE t; DESCRIBE t; SHOW "
           "PARTITIONS t",
           "CREATE TABLE c AS SELECT * FROM t; CREATE TABLE l LIKE t; SELECT x FROM c; SELECT y "
           "FROM l",
           "CREATE DATABASE IF NOT EXISTS d; SELECT * FROM d.t; DROP DATABASE IF EXISTS e CASCADE",
           "CREATE TABLE ${db}.t_${day} (a INT) STORED AS ${format} LOCATION '${path}'; DROP TABLE "
           "${name}",
           "CREATE TABLE t (a INT) PARTITIONED BY (n INT); ALTER TABLE t ADD PARTITION (n=${n});"
           "ALTER TABLE t DROP PARTITION (n < ${n}); TRUNCATE TABLE t PARTITION (n=3);"
           "LOAD DATA INPATH '${path}' INTO TABLE t PARTITION (n='${n}')",
           "CREATE TABLE t (a INT); CREATE VIEW v AS SELECT a FROM t WHERE a = ${n}; SELECT a FROM "
           "v",
           "CREATE VIEW v AS SELECT a, b FROM elsewhere; SELECT a FROM v",
           "CREATE TABLE t ROW FORMAT SERDE 'com.example.SerDe'; SELECT a FROM t",
           "CREATE TABLE t STORED AS AVRO TBLPROPERTIES ('avro.schema.url'='hdfs:///s.avsc'); "
           "SELECT a FROM t",
           "CREATE TEMPORARY MACRO m(x INT) x + ${n}; SELECT m(1)",
           "CREATE TABLE t (a INT) CLUSTERED BY (a) INTO ${n} BUCKETS",
       }) {
    CAPTURE(std::string(script));
    CHECK(rulesIn(script) == "");
  }
}

TEST_CASE("the catalog follows the script, and a refused statement changes nothing") {
  const std::pair<const char*, const char*> cases[] = {
      {"DROP TABLE t; SELECT * FROM t", "unknown-table"},
      {"ALTER TABLE t RENAME TO u; SELECT * FROM u; SELECT * FROM t", "unknown-table"},
      {"CREATE DATABASE d; USE d; SELECT * FROM t", "unknown-table"},
      {"SET hivevar:c=a; CREATE TABLE t (${c} INT); SELECT a FROM t; SELECT b FROM t",
       "unresolved-column"},
      {"CREATE TABLE t (a INT) PARTITIONED BY (A INT); SELECT b FROM t",
       "partition-column-repeated"},
      {"CREATE EXTERNAL TABLE t AS SELECT 1 AS a; CREATE TABLE t AS SELECT NULL AS a",
       "ctas-external ctas-invalid-target"},
      {"CREATE EXTERNAL TABLE t (a INT); TRUNCATE TABLE t; ALTER TABLE t SET TBLPROPERTIES "
       "('EXTERNAL'='false');"
       "TRUNCATE TABLE t; ALTER TABLE t ADD PARTITION (n=1)",
       "unsupported-table-operation partition-spec"},
  };
  for (const auto& each : cases) {
    CAPTURE(std::string(each.first));
    CHECK(rulesIn(each.first) == each.second);
  }
}

}  // namespace
}  // namespace hqlc

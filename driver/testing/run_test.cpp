#include "driver/testing/run_test.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include "common/render_diagnostic.h"
#include "common/strings.h"
#include "common/values/time_zone.h"
#include "driver/connection.h"
#include "driver/testing/given_rows.h"
#include "driver/testing/row_diff.h"
#include "driver/write/warehouse_commands.h"
#include "frontend/keywords.h"
#include "runtime/warehouse/file_system.h"
#include "runtime/warehouse/paths.h"

namespace hqlc::testing {
namespace {

/// Results are held in memory.
constexpr size_t kMaxResultCells = 10'000'000;
constexpr size_t kMaxWarnings = 5;

/// Keeps the latest result and what was reported. Diagnostics are rendered at once, while the files
/// that SOURCE read still exist.
class Recorder : public Client, BatchSink {
 public:
  BatchSink& openResult(const ResultSchema& schema) override {
    result.emplace();
    morsels_.clear();
    cells_ = 0;
    for (const ResultColumn& column : schema.columns)
      result->columns.push_back({column.name.substr(column.name.rfind('.') + 1), column.type});
    return *this;
  }

  void report(const Diagnostics& diagnostics) override {
    for (const Diagnostic& diagnostic : diagnostics) {
      if (diagnostic.severity == Severity::Error && error.empty()) {
        error = renderDiagnostic(diagnostic, false);
        errorMessage = failedLine(diagnostic) + '\n' + diagnostic.message;
      } else if (diagnostic.severity == Severity::Warning && warnings.size() < kMaxWarnings) {
        warnings.push_back(renderDiagnostic(diagnostic, false));
      }
    }
  }

  std::optional<QueryResult> result;
  /// The first error with its source line, and its words alone.
  std::string error;
  std::string errorMessage;
  std::vector<std::string> warnings;

 private:
  void consume(size_t worker, size_t morsel, const Batch& batch) override {
    const std::lock_guard lock(mutex_);
    cells_ += batch.rows * batch.columns.size();
    if (cells_ > kMaxResultCells)
      fail("a test's result may have at most {} values", kMaxResultCells);
    std::vector<Row>& rows = morsels_[morsel];
    for (uint32_t index = 0; index < batch.rows; ++index) {
      Row& row = rows.emplace_back();
      for (size_t i = 0; i < result->columns.size(); ++i) {
        const Type& type = result->columns[i].type;
        row.emplace_back(type, batch.columns[i].at(index, type.width()));
      }
    }
  }

  void finish() override {
    for (auto& [morsel, rows] : morsels_)
      std::move(rows.begin(), rows.end(), std::back_inserter(result->rows));
  }

  std::mutex mutex_;
  std::map<size_t, std::vector<Row>> morsels_;
  size_t cells_ = 0;
};

/// Ends a test at a statement that should not have failed.
struct Stopped : std::exception {};

ConnectionOptions optionsOf(const TestFile& file, const TestCase& test, const std::string& folder) {
  ConnectionOptions options{.project = file.project, .throwAway = true};
  options.project.warehouse = folder;
  for (const auto& [name, value] : test.variables) options.project.variables[name] = value;
  for (const auto& [key, value] : test.settings) options.project.settings[key] = value;
  return options;
}

/// SQL in the YAML, with as many empty lines before it as make its errors name the right line.
Script scriptAt(const Node& node, const std::string& sql) {
  const std::string_view written = node.span.text();
  const bool isBlock = written.starts_with('|') || written.starts_with('>');
  const size_t linesBefore = node.span.file->position(node.span.begin).line - (isBlock ? 0 : 1);
  return makeScript(node.span.file->path(), std::string(linesBefore, '\n') + sql);
}

std::string placeOf(Span span) {
  return fmt::format("{}:{}", printable(span.file->path()), span.file->position(span.begin).line);
}

class TestRun {
 public:
  TestRun(const TestFile& file, const TestCase& test, const std::string& folder)
      : test_(test), connection_(optionsOf(file, test, folder)) {}

  std::string run() {
    try {
      setUp();
      runScript();
      if (test_.output) checkOutput();
      // The checks read whole tables, which a script's strict mode would forbid.
      require(makeScript("<test>", "SET hive.mapred.mode=nonstrict;" + useDatabase()));
      for (const TableRows& table : test_.expected) checkTable(table);
      for (const Assertion& assertion : test_.assertions) check(assertion);
    } catch (const Stopped&) {
      failures_ += recorder_.error;
    } catch (const Error& error) {
      failures_ += renderDiagnostic(error.diagnostic, false);
    }
    return failures_.empty() ? "" : failures_ + join(recorder_.warnings, "");
  }

 private:
  std::string useDatabase() const { return "USE " + quoteIfNeeded(test_.database); }

  /// With hive.cli.errors.ignore, only the last statement counts, as for Hive's exit status.
  bool succeeds(const Script& script) {
    recorder_.error.clear();
    return connection_.run(script, recorder_) == 0;
  }

  void require(const Script& script) {
    if (!succeeds(script)) throw Stopped();
  }

  bool succeeds(const Step& step) {
    for (const auto& [name, value] : step.variables) connection_.setVariable(name, value);
    return succeeds(step.file ? step.file : scriptAt(*step.sql, step.sql->text));
  }

  TablePtr tableNamed(const Node& name) const {
    const std::string lower = toLower(name.text);
    const size_t dot = lower.find('.');
    const Catalog& catalog = connection_.catalog();
    const bool isQualified = dot != std::string::npos;
    if (TablePtr table = catalog.table(isQualified ? lower.substr(0, dot) : toLower(test_.database),
                                       lower.substr(dot + 1)))
      return table;
    std::vector<std::string> known;
    for (const std::string& database : catalog.databaseNames()) {
      const std::string prefix = !isQualified && database == test_.database ? "" : database + ".";
      for (const std::string& table : catalog.tableNames(database)) known.push_back(prefix + table);
    }
    refuseUnknown("table", name, known);
  }

  void setUp() {
    for (const InputFile& file : test_.files) {
      locatingErrors(file.location->span, [&] {
        runDfs(connection_.warehouse(), {"-put", file.source, file.location->text},
               [](std::string_view) {});
      });
    }
    for (const Step& step : test_.ddl) {
      if (!succeeds(step)) throw Stopped();
    }
    require(makeScript("<database>", useDatabase()));
    for (const TableRows& given : test_.given) {
      locatingErrors(given.name->span, [&] {
        Transaction transaction(connection_.warehouse());
        insertGivenRows(transaction, tableNamed(*given.name), given.rows);
        transaction.commit();
      });
    }
  }

  void runScript() {
    recorder_.result.reset();
    const bool succeeded = std::all_of(test_.script.begin(), test_.script.end(),
                                       [&](const Step& step) { return succeeds(step); });
    if (test_.error == nullptr) {
      if (!succeeded) throw Stopped();
    } else if (succeeded) {
      refuse(test_.error->span, "the script should have failed with this, but it succeeded");
    } else if (recorder_.errorMessage.find(trim(test_.error->text)) == std::string::npos) {
      addFailure(test_.error->span, "error", "the script failed with another error\n");
      throw Stopped();
    }
  }

  void addFailure(Span span, std::string_view subject, const std::string& text) {
    if (!text.empty())
      failures_ += fmt::format("{}: {}: {}", placeOf(span), printable(subject), text);
  }

  QueryResult resultOf(const Node& place, const std::string& query) {
    recorder_.result.reset();
    require(scriptAt(place, query));
    if (!recorder_.result) refuse(place.span, "this is not a query");
    return std::move(*recorder_.result);
  }

  void checkOutput() {
    const WrittenRows& expected = *test_.output;
    if (!recorder_.result) refuse(expected.span, "the script has no query, and so no output");
    addFailure(expected.span, "output", diffRows(expected, *recorder_.result));
  }

  void checkTable(const TableRows& expected) {
    TablePtr table;
    {
      const ReadScope scope(connection_.warehouse());
      table = tableNamed(*expected.name);
    }
    const QueryResult result =
        resultOf(*expected.name, fmt::format("SELECT * FROM {}.{}", quoteIfNeeded(table->database),
                                             quoteIfNeeded(table->name)));
    addFailure(expected.name->span, expected.name->text, diffRows(expected.rows, result));
  }

  void check(const Assertion& assertion) {
    const Node& query = *assertion.query;
    const QueryResult result = resultOf(query, query.text);
    if (assertion.rows) return addFailure(query.span, "query", diffRows(*assertion.rows, result));
    for (const Field& column : result.columns) {
      if (!column.type.is(TypeKind::Boolean))
        refuse(query.span,
               "an assertion selects conditions, but '{}' is {}; to compare values, use `query` "
               "and `rows`",
               column.name, column.type);
    }
    if (result.rows.empty()) refuse(query.span, "this assertion has no rows, so it shows nothing");
    for (const Row& row : result.rows) {
      for (size_t i = 0; i < row.size(); ++i) {
        if (row[i] == Value::ofBoolean(true)) continue;
        return addFailure(query.span, "assertion",
                          fmt::format("{} is {} in: {}\n", printable(result.columns[i].name),
                                      row[i].isNull() ? "NULL" : "false",
                                      printable(split(trim(query.text), '\n')[0])));
      }
    }
  }

  const TestCase& test_;
  Connection connection_;
  Recorder recorder_;
  std::string failures_;
};

}  // namespace

std::string runTest(const TestFile& file, const TestCase& test, const std::string& folder) {
  // Temporary tables must lie inside too, or their locations would be mapped.
  const std::string temporary = joinPath(folder, "tmp.fs");
  FileSystem::unsynced().makeFolders(temporary);
  setenv("TMPDIR", temporary.c_str(), 1);
  if (chdir(file.workingFolder.c_str()) != 0) failOnFile("enter", file.workingFolder);
  TimeZone::setSession("LOCAL");
  return TestRun(file, test, folder).run();
}

}  // namespace hqlc::testing

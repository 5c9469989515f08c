#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "common/render_diagnostic.h"
#include "common/strings.h"
#include "driver/testing/test_suite.h"
#include "runtime/scheduler.h"
#include "runtime/warehouse/file_system.h"
#include "runtime/warehouse/paths.h"

namespace hqlc::cli {
namespace {

using testing::TestResult;

constexpr int64_t kMaxJobs = 256;
constexpr int64_t kMaxTimeout = 86'400;
constexpr std::string_view kRed = "\033[31m";
constexpr std::string_view kGreen = "\033[32m";

std::string paint(std::string_view text, std::string_view color) {
  return usesColor(STDOUT_FILENO) ? fmt::format("{}{}\033[0m", color, text) : std::string(text);
}

std::string describe(const TestResult& result) {
  const bool passed = result.failure.empty();
  std::string text =
      fmt::format("{} {}:{}: {}\n", passed ? paint("ok  ", kGreen) : paint("FAIL", kRed),
                  printable(result.file), result.line, printable(result.name));
  if (passed) return text;
  for (const std::string_view line : split(result.failure, '\n')) {
    if (line.starts_with("- ") || line.starts_with("+ ")) {
      text += "    " + paint(line, line[0] == '-' ? kRed : kGreen);
    } else if (!line.empty()) {
      text.append("    ").append(line);
    }
    text += '\n';
  }
  return text;
}

testing::SuiteOptions suiteOptionsOf(const Arguments& arguments) {
  testing::SuiteOptions options{.paths = arguments.all("paths"),
                                .filter = arguments.value("--filter").value_or(""),
                                .keepIn = arguments.value("--keep").value_or("")};
  if (options.paths.empty()) options.paths = {"."};
  options.workers.processes = arguments.number("--jobs", 1, kMaxJobs, workerCount());
  options.workers.timeoutSeconds =
      arguments.number("--timeout", 1, kMaxTimeout, options.workers.timeoutSeconds);
  return options;
}

void writeReport(const std::string& written, const std::string& text) {
  const std::string path = normalPath(written);
  FileSystem& files = FileSystem::local();
  files.makeFolders(parentPath(path));
  if (statusOf(path).kind == FileKind::File) files.truncate(path);
  files.write(path, 0, text);
}

int runTests(const Arguments& arguments) {
  const auto junit = arguments.value("--junit");
  // As in `hqlc test --junit tests/*.yaml`, where the report's name was forgotten.
  if (junit && (junit->ends_with(".yaml") || junit->ends_with(".yml")))
    fail("--junit would overwrite {}; name an XML file", *junit);
  std::vector<TestResult> results;
  size_t failed = 0;
  testing::runSuite(suiteOptionsOf(arguments), [&](TestResult result) {
    failed += result.failure.empty() ? 0 : 1;
    if (!result.failure.empty() || arguments.has("--verbose")) writeOutput(describe(result));
    results.push_back(std::move(result));
  });
  if (junit) writeReport(*junit, testing::junitReport(results));
  writeOutput(paint(fmt::format("{} passed, {} failed", results.size() - failed, failed),
                    failed > 0 ? kRed : kGreen) +
              '\n');
  return failed > 0 ? 1 : 0;
}

}  // namespace

Command testCommand() {
  return {.summary = "Run unit tests of scripts, each in a throw-away warehouse",
          .options = {{"paths", "PATH",
                       "YAML files, or folders to search for *.test.yaml (default: .)", true},
                      {"-k,--filter", "TEXT", "Run only the tests whose names contain this"},
                      {"-v,--verbose", "", "List the tests that pass too"},
                      {"--junit", "FILE", "Also write a JUnit XML report"},
                      {"--keep", "DIR", "Leave the warehouses of failed tests in this new folder"},
                      {"-j,--jobs", "N", "Run this many at once (default: one for each core)"},
                      {"--timeout", "SECONDS", "Fail a test that takes longer (default: 60)"}},
          .examples =
              "  hqlc test\n"
              "  hqlc test tests/orders.test.yaml -k refund\n"
              "  hqlc test --junit build/tests.xml",
          .run = runTests};
}

}  // namespace hqlc::cli

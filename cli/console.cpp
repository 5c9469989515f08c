#include "cli/console.h"

#include <fmt/format.h>

#include "cli/tab_format.h"
#include "cli/terminal.h"
#include "common/render_diagnostic.h"

namespace hqlc::cli {
namespace {

/// One mistake can be repeated on every line of a generated statement.
constexpr size_t kMaxDiagnostics = 20;

}  // namespace

BatchSink& Console::openResult(const ResultSchema& schema) {
  const Settings& settings = session_.settings;
  result_ = std::make_unique<OrderedOutput>(tabHeader(schema, settings),
                                            tabFormat(schema, settings), writeOutput);
  return *result_;
}

void Console::report(const Diagnostics& diagnostics) {
  if (outputWasClosed()) return;
  if (hasErrors(diagnostics)) writeError(failedLine(diagnostics.front()) + '\n');
  size_t shown = 0;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (options_.silent && diagnostic.severity == Severity::Note) continue;
    if (++shown <= kMaxDiagnostics) printDiagnostic(diagnostic);
  }
  if (shown > kMaxDiagnostics)
    writeError(fmt::format("... and {} more\n", shown - kMaxDiagnostics));
}

void Console::beginStatement(const StatementText& statement) {
  result_.reset();
  if (options_.verbose) writeOutput(statement.text + '\n');
}

void Console::endStatement(double seconds) {
  if (options_.silent) return;
  const uint64_t rows = result_ ? result_->rowCount() : 0;
  writeError(fmt::format("OK\nTime taken: {:.3f} seconds{}\n", seconds,
                         rows > 0 ? fmt::format(", Fetched: {} row(s)", rows) : ""));
}

}  // namespace hqlc::cli

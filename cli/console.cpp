#include "cli/console.h"

#include <fmt/format.h>

#include "cli/terminal.h"
#include "common/render_diagnostic.h"
#include "frontend/commands.h"

namespace hqlc::cli {
namespace {

/// One mistake can be repeated on every line of a generated statement.
constexpr size_t kMaxDiagnostics = 20;

}  // namespace

BatchSink& Console::openResult(const ResultSchema& schema) {
  result_ = openOutput(schema, session_.settings, [this](std::string_view text) {
    if (!text.empty()) progress_.hideDuring([&] { writeOutput(text); });
  });
  return *result_;
}

void Console::report(const Diagnostics& diagnostics) {
  if (hasErrors(diagnostics)) progress_.stop();
  progress_.hideDuring([&] { print(diagnostics); });
}

void Console::print(const Diagnostics& diagnostics) const {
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
  // A command such as `!less` has the terminal to itself.
  if (!options_.silent && !syntax::isCommand(statement.text)) progress_.start();
}

void Console::endStatement(double seconds) {
  progress_.stop();
  if (options_.silent) return;
  const uint64_t rows = result_ ? result_->rowCount() : 0;
  writeError(fmt::format("OK\nTime taken: {:.3f} seconds{}\n", seconds,
                         rows > 0 ? fmt::format(", Fetched: {} row(s)", rows) : ""));
}

}  // namespace hqlc::cli

// Splits, substitutes and parses a script, strictly and as lint does. Each statement must give a
// tree or one error, and every span must lie in the file.

#include "common/render_diagnostic.h"
#include "frontend/ast_printer.h"
#include "frontend/parser.h"
#include "fuzz/fuzz.h"

namespace hqlc::fuzz {
namespace {

std::optional<std::string> variable(std::string_view name) {
  if (name == "empty") return "";
  if (name == "quote") return "'";
  if (name == "nested") return "${name}; --";
  if (name == "endless") return "x${endless}";
  if (name == "name" || name == "root" || name.starts_with("hivevar:")) return "t";
  return std::nullopt;
}

void checkSpan(Span span) {
  require(!span || (span.begin <= span.end && span.end <= span.file->text().size()),
          "a span lies outside its file");
}

void checkError(const Diagnostic& error) {
  checkSpan(error.span);
  for (const Note& note : error.notes) checkSpan(note.span);
  if (error.fix) {
    for (const Edit& edit : error.fix->edits) checkSpan(edit.span);
  }
  renderDiagnostic(error, false);
  require(failedLine(error).find('\n') == std::string::npos, "a FAILED line is broken");
}

void parseScript(const SourceFile& file, const ScriptOptions& options) {
  ScriptReader reader(file, options);
  while (const std::optional<StatementText> text = reader.next()) {
    checkSpan(text->span);
    for (const VariableReference& reference : text->references) checkSpan(reference.span);
    Diagnostics errors;
    const ast::StatementPtr statement = parseStatement(*text, errors);
    require(errors.size() == (statement ? 0 : 1), "expected a tree or one error");
    statement ? void(printAst(*statement)) : checkError(errors[0]);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const SourceFile file("fuzz.hql", std::string(textOf(data, size)));
  parseScript(file, {.variables = variable});
  const auto quoting = static_cast<ScriptOptions::Quoting>(size % 3);
  parseScript(file, {.variables = variable, .tolerant = true, .quoting = quoting});
  return 0;
}

}  // namespace hqlc::fuzz

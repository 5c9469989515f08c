#pragma once

#include <fmt/base.h>

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "common/source.h"

namespace hqlc {

enum class Severity : uint8_t { Note, Warning, Error };

/// Where Hive would stop, which decides the wording of its `FAILED:` line.
enum class Phase : uint8_t { Parse, Semantic, Execution };

struct Edit {
  Span span;
  std::string replacement;
};

/// A safe fix keeps the meaning of a working script, or is the only reading of a broken one.
enum class Safety : uint8_t { Safe, Unsafe };

struct Fix {
  Safety safety = Safety::Unsafe;
  std::string description;
  std::vector<Edit> edits;
};

struct Note {
  Span span;
  std::string message;
};

/// A mistake or finding, as data: terminal, CI and editor render the same value.
struct Diagnostic {
  Severity severity = Severity::Error;
  Phase phase = Phase::Semantic;
  /// Hive's error number, such as 10004; 0 where Hive gives none.
  int code = 0;
  /// The lint rule that reports it, such as "unresolved-column".
  std::string rule;
  Span span;
  std::string message;
  /// What follows `FAILED: `, for the errors whose exact line in Hive scripts may match on.
  std::string hiveLine;
  std::vector<Note> notes;
  std::string help;
  std::optional<Fix> fix;

  Diagnostic& withNote(Span where, std::string text);
  Diagnostic& withHelp(std::string text);
  Diagnostic& withFix(Safety safety, std::string description, std::vector<Edit> edits);
  Diagnostic& withHiveLine(std::string text);
};

using Diagnostics = std::vector<Diagnostic>;

bool hasErrors(const Diagnostics& diagnostics);

/// Stops the statement. The driver gives it the statement's span if it has none.
class Error : public std::exception {
 public:
  explicit Error(Diagnostic diagnostic) : diagnostic(std::move(diagnostic)) {}
  const char* what() const noexcept override { return diagnostic.message.c_str(); }

  Diagnostic diagnostic;
};

[[noreturn]] void throwError(Phase phase, int code, fmt::string_view format, fmt::format_args args);

/// Fails the running statement.
template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throwError(Phase::Execution, 0, format.get(), fmt::make_format_args(args...));
}

/// Refuses a statement that Hive's analysis refuses, with Hive's error number or 0.
template <typename... Args>
[[noreturn]] void reject(int code, fmt::format_string<Args...> format, Args&&... args) {
  throwError(Phase::Semantic, code, format.get(), fmt::make_format_args(args...));
}

}  // namespace hqlc

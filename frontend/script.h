#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/diagnostic.h"
#include "common/source.h"

namespace hqlc {

/// Gives the value of what stands between `${` and `}`, such as "day", "hivevar:day" or "env:HOME".
using VariableLookup = std::function<std::optional<std::string>(std::string_view name)>;

/// A `${...}` outside comments.
struct VariableReference {
  Span span;
  /// With its prefix, if it has one.
  std::string name;
  bool resolved = false;
};

struct ScriptOptions {
  /// Without one, nothing is substituted.
  VariableLookup variables;
  /// For lint: unset `${x}`, `$x` and Jinja parse as opaque names, values and strings.
  bool tolerant = false;
  /// The text is a shell's word, with its quotes, or a here-document. Outside single quotes, a
  /// backslash escapes `$`, a backtick, a backslash and a line break, and `$(...)` is opaque.
  enum class Quoting : uint8_t { None, ShellWord, ShellHereDocument };
  Quoting quoting = Quoting::None;
};

/// Maps offsets in a substituted text back to the file.
class SourceMap {
 public:
  SourceMap() = default;
  /// For a text that is a copy of `origin` until `replaced` says otherwise. With `outer`, the
  /// origin is a range of the text that `outer` maps.
  explicit SourceMap(Span origin, std::shared_ptr<const SourceMap> outer = nullptr)
      : origin_(origin), outer_(std::move(outer)) {}
  /// For a text that is not in the file: every part of it maps to the whole of `span`.
  static SourceMap fixed(Span span);

  /// Notes that [begin, end) of the text stands for `original`. Calls come in text order.
  void replaced(uint32_t begin, uint32_t end, Span original);
  /// Any part of a variable's value maps to the whole reference.
  Span span(uint32_t begin, uint32_t end) const {
    if (fixed_) return origin_;
    if (outer_ || !replacements_.empty()) return spanThroughReplacements(begin, end);
    return {origin_.file, origin_.begin + begin, origin_.begin + end};
  }

 private:
  struct Replacement {
    uint32_t begin;
    uint32_t end;
    Span original;
  };

  Span spanThroughReplacements(uint32_t begin, uint32_t end) const;
  uint32_t locate(uint32_t offset, bool isEnd) const;

  Span origin_;
  std::shared_ptr<const SourceMap> outer_;
  bool fixed_ = false;
  std::vector<Replacement> replacements_;
};

/// One statement of a script, ready to parse.
struct StatementText {
  /// From its first token to its last, without the semicolon and the comments around it.
  Span span;
  /// Its semicolon, if it has one.
  Span terminator;
  /// The semicolon of the statement before, if any.
  Span previousTerminator;
  /// After substitution.
  std::string text;
  SourceMap map;
  std::vector<VariableReference> references;
  bool tolerant = false;
  /// Set if substitution failed. Parsing reports it.
  std::optional<Diagnostic> error;
};

/// Cuts a script into statements as the hive CLI does. Each is substituted only when it is asked
/// for, so that a SET affects those after it.
class ScriptReader {
 public:
  ScriptReader(const SourceFile& file, ScriptOptions options);
  /// Reads a part of a file, such as the SQL in a shell script.
  ScriptReader(Span range, ScriptOptions options);

  /// The next statement that is not empty, or nothing at the end.
  std::optional<StatementText> next();

 private:
  Span spanOf(size_t begin, size_t end) const;

  Span range_;
  /// With shell quoting, the range without its escapes, and the way back to the file.
  std::string unescaped_;
  std::shared_ptr<const SourceMap> unescapedMap_;
  size_t position_ = 0;
  Span lastTerminator_;
  ScriptOptions options_;
};

}  // namespace hqlc

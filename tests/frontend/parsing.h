#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "frontend/ast_printer.h"
#include "frontend/parser.h"

namespace hqlc {

/// A whole script, parsed. A statement that was refused is null.
struct Parsed {
  explicit Parsed(std::string script, ScriptOptions options = {})
      : file("test.hql", std::move(script)) {
    ScriptReader reader(file, std::move(options));
    while (std::optional<StatementText> text = reader.next()) {
      statements.push_back(parseStatement(*text, diagnostics));
      texts.push_back(std::move(*text));
    }
  }

  std::string firstError() const { return diagnostics.empty() ? "" : diagnostics.front().message; }

  /// The trees on one line, with each node's children in brackets.
  std::string outline() const {
    std::string tree;
    for (const ast::StatementPtr& statement : statements)
      tree += statement ? printAst(*statement) : "Refused\n";
    std::string result;
    size_t depth = 0;
    for (size_t at = 0; at < tree.size(); at = tree.find('\n', at) + 1) {
      const size_t start = tree.find_first_not_of(' ', at);
      const size_t level = (start - at) / 2;
      if (at > 0) result += level > depth ? "[" : std::string(depth - level, ']') + "; ";
      result += tree.substr(start, tree.find('\n', at) - start);
      depth = level;
    }
    return result + std::string(depth, ']');
  }

  /// The script after the fix of its first error.
  std::string fixed() const {
    std::string text(file.text());
    const std::vector<Edit>& edits = diagnostics.at(0).fix.value().edits;
    std::for_each(edits.rbegin(), edits.rend(), [&](const Edit& edit) {
      text.replace(edit.span.begin, edit.span.end - edit.span.begin, edit.replacement);
    });
    return text;
  }

  SourceFile file;
  std::vector<StatementText> texts;
  std::vector<ast::StatementPtr> statements;
  Diagnostics diagnostics;
};

inline VariableLookup variables(std::map<std::string, std::string> values) {
  return [values = std::move(values)](std::string_view name) -> std::optional<std::string> {
    const auto found = values.find(std::string(name));
    return found == values.end() ? std::nullopt : std::optional(found->second);
  };
}

}  // namespace hqlc

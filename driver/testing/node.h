#pragma once

#include <fmt/base.h>

#include <string>
#include <vector>

#include "common/diagnostic.h"
#include "common/source.h"

namespace hqlc::testing {

/// A value in a YAML or CSV file, with its place there. Text has no type until a column gives it
/// one.
struct Node {
  enum class Kind : uint8_t { Null, Text, List, Map };

  Kind kind = Kind::Null;
  std::string text;
  /// Of a map, one for each item.
  std::vector<Node> keys;
  std::vector<Node> items;
  Span span;

  bool is(Kind other) const { return kind == other; }
  /// Null if this is not a map with that key.
  const Node* find(std::string_view key) const;
};

/// The one document of a file. These throw Error, with the place.
Node parseYaml(const SourceFile& file);
/// The JSON or YAML in a node's text; every part of it has that node's place.
Node parseEmbedded(const Node& node);
/// A list of rows, each a list of cells, as in RFC 4180. Empty lines are left out. An unquoted cell
/// that is empty, NULL or \N is null.
Node parseCsv(const SourceFile& file, char separator);

const std::string& textOf(const Node& node);
/// Refuses anything but a map whose keys are among those known.
void checkKeys(const Node& node, const std::vector<std::string>& known);
/// Refuses a name, suggesting the nearest of those known or else listing them.
[[noreturn]] void refuseUnknown(std::string_view what, const Node& name,
                                const std::vector<std::string>& known);

[[noreturn]] void throwMistake(Span span, fmt::string_view format, fmt::format_args args);

/// Stops at a mistake in a test's own files.
template <typename... Args>
[[noreturn]] void refuse(Span span, fmt::format_string<Args...> format, Args&&... args) {
  throwMistake(span, format.get(), fmt::make_format_args(args...));
}

/// Runs `work`, and gives the place to an Error from it that has none.
template <typename Work>
auto locatingErrors(Span span, const Work& work) {
  try {
    return work();
  } catch (Error& error) {
    if (!error.diagnostic.span) error.diagnostic.span = span;
    throw;
  }
}

}  // namespace hqlc::testing

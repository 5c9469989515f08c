#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/source.h"

// The syntax tree. Every span points into the user's file, through variable substitution. A part
// that was not written is a null pointer, an empty list, or a Name, Text or Span that tests false.
namespace hqlc::ast {

struct Expr;
struct Query;
using ExprPtr = std::unique_ptr<Expr>;
using ExprList = std::vector<ExprPtr>;
using QueryPtr = std::unique_ptr<Query>;

struct Name {
  Span span;
  /// As written, without backticks.
  std::string text;
  std::string lower;
  bool quoted = false;
  /// Holds an unset variable or a template, so nothing is known of what it names.
  bool opaque = false;

  explicit operator bool() const { return !text.empty(); }
};

/// A table, view, function or macro. Like Hive, reads `db.t` in one pair of backticks as two names.
struct QualifiedName {
  Span span;
  Name database;
  Name name;

  explicit operator bool() const { return static_cast<bool>(name); }
  bool opaque() const { return database.opaque || name.opaque; }
};

/// An unescaped string outside an expression, such as a path or comment. The span has its quotes.
struct Text {
  Span span;
  std::string value;
  bool written = false;
  /// Holds an unset variable or a template.
  bool opaque = false;

  explicit operator bool() const { return written; }
};

/// `'key' = 'value'`. UNSET TBLPROPERTIES has keys alone.
struct Property {
  Text key;
  Text value;
};

/// A clause that is a list. The span runs from its first keyword to its last token.
template <typename Item>
struct Clause {
  Span span;
  std::vector<Item> items;

  explicit operator bool() const { return !items.empty(); }
  auto begin() const { return items.begin(); }
  auto end() const { return items.end(); }
  size_t size() const { return items.size(); }
};

}  // namespace hqlc::ast

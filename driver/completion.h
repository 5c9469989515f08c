#pragma once

#include "common/catalog/catalog.h"

namespace hqlc {

struct Completion {
  enum class Kind : uint8_t { Column, Table, Database, Function, Keyword };

  Kind kind = Kind::Keyword;
  /// As a script must write it.
  std::string text;
  /// A column's type, or how a function is called.
  std::string detail;
};

struct Completions {
  /// Each candidate replaces the text from here to the cursor.
  size_t begin = 0;
  /// In the order of their kinds, so the likeliest come first.
  std::vector<Completion> candidates;
};

/// What may stand at the cursor and starts with what has been typed there, in any case. The text
/// may hold several statements, and none need parse. There is nothing in a string or comment.
Completions complete(std::string_view text, size_t cursor, const Catalog& catalog,
                     std::string_view database);

}  // namespace hqlc

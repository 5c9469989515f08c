#pragma once

#include "frontend/lexer/token.h"

namespace hqlc::syntax {

/// Where the parser stopped.
struct Failure {
  const TokenizedText& source;
  size_t index;
  /// What could have stood there; empty if that is not known.
  std::vector<tok::Kind> expected;
  /// The semicolons around the statement, if any.
  Span previousTerminator;
  Span terminator;

  /// Counts from the offending token. Outside the statement, gives END_OF_TEXT.
  const Token& token(ptrdiff_t offset = 0) const {
    const size_t at = index + offset;
    return at < source.tokens.size() ? source.tokens[at] : source.tokens.back();
  }
  bool expects(tok::Kind kind) const;
};

/// Says what was expected and, for a common mistake, what to write instead.
Diagnostic explain(const Failure& failure);

/// The advice for a common mistake, or an empty string.
std::string hintFor(const Failure& failure);

/// The errors that lint reports under rules of their own.
std::optional<Diagnostic> detachedClause(const Failure& failure);
std::optional<Diagnostic> misplacedCte(const Failure& failure);
Diagnostic cteAfterInsertTarget(Span target, Span with, bool hasLeadingWith);

}  // namespace hqlc::syntax

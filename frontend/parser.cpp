#include "frontend/parser.h"

#include "frontend/builder/builder.h"
#include "frontend/commands.h"
#include "frontend/syntax_errors.h"

namespace hqlc {
namespace {

using namespace syntax;

/// Runs `build`, which calls a start rule of the parser and then the builder.
template <typename Build>
auto parse(const TokenizedText& source, Build build) {
  RuleArena arena;
  TokenBuffer tokens(source.tokens);
  HiveParser parser(&tokens);
  parser.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(
      antlr4::atn::PredictionMode::SLL);
  Builder builder(source);
  return build(parser, builder);
}

/// A placeholder may stand for any words at all, so a failure beside one proves nothing.
bool mayBeHiddenByTemplate(const Failure& failure) {
  if (!failure.source.tolerant) return false;
  const TokenizedText& source = failure.source;
  return source.startsWithPlaceholder(failure.token()) ||
         source.startsWithPlaceholder(failure.token(-1)) ||
         (source.startsWithPlaceholder(failure.token(-2)) && isName(failure.token(-1).kind)) ||
         source.text.find("{%") != std::string_view::npos;
}

/// Drops what renders to nothing before a statement, such as dbt's `{{ config(...) }}`.
void dropLeadingPlaceholders(TokenizedText& source) {
  auto first = source.tokens.begin();
  while (first->is(tok::OPAQUE) && source.textOf(*first).starts_with("{{")) ++first;
  if (first->is(tok::SELECT, tok::WITH, tok::INSERT, tok::CREATE))
    source.tokens.erase(source.tokens.begin(), first);
}

ast::StatementPtr parseSql(const StatementText& statement) {
  TokenizedText source = tokenize(statement.text, statement.map, statement.tolerant);
  dropLeadingPlaceholders(source);
  try {
    return parse(source, [](HiveParser& parser, Builder& builder) {
      return builder.wholeStatement(parser.wholeStatement());
    });
  } catch (UnexpectedToken& error) {
    const Failure failure{source, error.index, std::move(error.expected),
                          statement.previousTerminator, statement.terminator};
    if (!mayBeHiddenByTemplate(failure)) throw Error(explain(failure));
  } catch (const Error&) {
    if (!statement.tolerant || statement.text.find("{%") == std::string::npos) throw;
  }
  return std::make_unique<ast::Statement>(statement.span, ast::OpaqueStatement{});
}

template <typename Build>
auto parseStored(std::string_view text, Span span, Build build) {
  const SourceMap map = SourceMap::fixed(span);
  // A view that lint has seen may hold unset variables; one that has run cannot.
  TokenizedText source = tokenize(text, map, /*tolerant=*/true);
  source.tolerant = false;  // In a string, though, `$x` may be just that.
  try {
    return parse(source, build);
  } catch (UnexpectedToken& error) {
    throw Error(explain({source, error.index, std::move(error.expected)}));
  }
}

template <typename Parse>
auto reporting(Diagnostics& diagnostics, Parse parse) -> decltype(parse()) {
  try {
    return parse();
  } catch (Error& error) {
    diagnostics.push_back(std::move(error.diagnostic));
    return nullptr;
  }
}

}  // namespace

ast::StatementPtr parseStatement(const StatementText& statement, Diagnostics& diagnostics) {
  return reporting(diagnostics, [&] {
    if (statement.error) throw Error(*statement.error);
    return isCommand(statement.text) ? parseCommand(statement) : parseSql(statement);
  });
}

ast::QueryPtr parseStoredQuery(std::string_view text, Span span, Diagnostics& diagnostics) {
  return reporting(diagnostics, [&] {
    return parseStored(text, span, [](HiveParser& parser, Builder& builder) {
      return builder.query(parser.wholeQuery()->query);
    });
  });
}

ast::ExprPtr parseStoredExpression(std::string_view text, Span span, Diagnostics& diagnostics) {
  return reporting(diagnostics, [&] {
    return parseStored(text, span, [](HiveParser& parser, Builder& builder) {
      return builder.expression(parser.wholeExpression()->value);
    });
  });
}

}  // namespace hqlc

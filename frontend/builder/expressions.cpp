// Operands: literals, columns, calls and the special forms.
#include <fmt/format.h>

#include "common/strings.h"
#include "frontend/builder/builder.h"
#include "frontend/lexer/scan.h"
#include "frontend/lexer/string_literal.h"

namespace hqlc::syntax {
namespace {

using ast::LiteralKind;

/// In lower case, and singular.
std::string unitName(std::string_view word) {
  std::string unit = toLower(word);
  if (unit.ends_with('s')) unit.pop_back();
  return unit;
}

std::optional<ast::IntervalUnit> intervalUnit(std::string_view words) {
  using enum ast::IntervalUnit;
  const std::string first = unitName(words.substr(0, endOfWord(words, 0)));
  if (const size_t space = words.find_last_of(" \t\n"); space != std::string_view::npos) {
    const std::string last = unitName(words.substr(space + 1));
    if (first == "year" && last == "month") return YearToMonth;
    if (first == "day" && last == "second") return DayToSecond;
    return std::nullopt;
  }
  static constexpr std::pair<std::string_view, ast::IntervalUnit> kUnits[] = {
      {"year", Year}, {"month", Month},   {"day", Day},
      {"hour", Hour}, {"minute", Minute}, {"second", Second}};
  for (const auto& [name, unit] : kUnits) {
    if (first == name) return unit;
  }
  return std::nullopt;
}

bool isParenthesizedList(const P::TermContext* term) {
  return term->prefixes.empty() && term->suffixes.empty() && kindOf(term->start) == tok::OPEN;
}

}  // namespace

ast::ExprList Builder::expressions(const std::vector<P::ExpressionContext*>& list) {
  ast::ExprList result;
  result.reserve(list.size());
  for (P::ExpressionContext* ctx : list) result.push_back(expression(ctx));
  return result;
}

ast::ExprList Builder::tupleItems(P::ExpressionContext* ctx) {
  return ctx->links.empty() ? tupleItems(ctx->first) : listOf(expression(ctx));
}

ast::ExprList Builder::tupleItems(P::TermContext* ctx) {
  return isParenthesizedList(ctx) ? expressions(ctx->atom->items) : listOf(operand(ctx));
}

ast::ExprPtr Builder::termWithoutPrefixes(P::TermContext* ctx) {
  ast::ExprPtr expr = primary(ctx->atom);
  if (ctx->suffixes.empty()) return expr;
  const Deeper deeper(*this, ctx->suffixes.size(), ctx);
  for (P::SuffixContext* next : ctx->suffixes)
    expr = suffix(notStar(std::move(expr)), next, span(ctx->atom->start, next->stop));
  return expr;
}

ast::ExprPtr Builder::suffix(ast::ExprPtr base, P::SuffixContext* ctx, Span whole) {
  if (ctx->index) {
    ast::Operation subscript{ast::Operator::Subscript, false, span(ctx->start),
                             listOf(std::move(base))};
    subscript.operands.push_back(expression(ctx->index));
    return makeExpr(whole, std::move(subscript));
  }
  // `${db}.t` and `${udf}(x)` start as a value, and turn out to be a name.
  if (const auto* opaque = base->as<ast::Opaque>()) {
    base->node =
        ast::ColumnRef{{ast::Name{base->span, opaque->text, toLower(opaque->text), false, true}}};
  }
  auto* column = base->parenthesized ? nullptr : std::get_if<ast::ColumnRef>(&base->node);
  if (ctx->field) {
    if (!column) return makeExpr(whole, ast::FieldAccess{std::move(base), name(ctx->field)});
    column->parts.push_back(name(ctx->field));
    base->span = whole;
    return base;
  }
  if (!ctx->call) {
    if (!column) refuse(span(ctx), "only the name of a table or alias can stand before '.*'");
    return makeExpr(whole, ast::Star{std::move(column->parts)});
  }
  if (column && column->parts.size() <= 2) {
    ast::Name database = column->parts.size() == 2 ? std::move(column->parts.front()) : ast::Name{};
    return makeExpr(
        whole, call(qualified(std::move(database), std::move(column->parts.back())), ctx->call));
  }
  const bool isBareKeyword =
      base->as<ast::Call>() && tokenOf(static_cast<P::TermContext*>(ctx->parent)->atom->start)
                                   .is(tok::CURRENT_DATE, tok::CURRENT_TIMESTAMP);
  if (!isBareKeyword)
    refuse(span(ctx->start), "only the name of a function can stand before '('",
           "an operator or a comma may be missing");
  return makeExpr(whole, call(base->as<ast::Call>()->function, ctx->call));
}

ast::ExprPtr Builder::primary(P::PrimaryContext* ctx) {
  const Span where = span(ctx);
  if (ctx->special) return makeExpr(where, specialForm(ctx->special));
  switch (const tok::Kind kind = kindOf(ctx->start)) {
    case tok::OPAQUE: return makeExpr(where, ast::Opaque{written(ctx)});
    case tok::NUMBER: return makeExpr(where, number(ctx->start));
    case tok::STRING: return makeExpr(where, strings(ctx->strings));
    case tok::NULL_: return makeExpr(where, ast::Literal{});
    case tok::TRUE:
    case tok::FALSE:
      return makeExpr(where, ast::Literal{LiteralKind::Boolean, toLower(spellingOf(kind))});
    case tok::CURRENT_DATE:
    case tok::CURRENT_TIMESTAMP: return makeExpr(where, builtIn(toLower(spellingOf(kind)), where));
    case tok::STAR: return makeExpr(where, ast::Star{});
    case tok::OPEN: return parentheses(ctx);
    default: break;
  }
  ast::ColumnRef column;
  column.parts.push_back(name(ctx->name));
  return makeExpr(where, std::move(column));
}

ast::ExprPtr Builder::parentheses(P::PrimaryContext* ctx) {
  if (ctx->items.empty()) refuse(span(ctx), "expected an expression between the parentheses");
  if (ctx->items.size() > 1)
    return makeExpr(span(ctx), builtIn("struct", span(ctx->start), expressions(ctx->items)));
  ast::ExprPtr inner = expression(ctx->items.front());
  inner->span = span(ctx);
  inner->parenthesized = true;
  return inner;
}

ast::Literal Builder::number(const antlr4::Token* token) const {
  const std::string_view digits = written(token);
  const auto without = [&](LiteralKind kind, size_t suffix) {
    return ast::Literal{kind, std::string(digits.substr(0, digits.size() - suffix))};
  };
  switch (digits.back() | 0x20) {
    case 'y': return without(LiteralKind::TinyInt, 1);
    case 's': return without(LiteralKind::SmallInt, 1);
    case 'l': return without(LiteralKind::BigInt, 1);
    case 'd':
      return isLetter(digits[digits.size() - 2]) ? without(LiteralKind::Decimal, 2)
                                                 : without(LiteralKind::Double, 1);
    default:
      return without(std::all_of(digits.begin(), digits.end(), isDigit) ? LiteralKind::Integer
                                                                        : LiteralKind::Number,
                     0);
  }
}

ast::Literal Builder::strings(const std::vector<antlr4::Token*>& tokens) const {
  ast::Literal literal{LiteralKind::String};
  for (const antlr4::Token* token : tokens) {
    ast::Text piece = text(token);
    literal.text =
        literal.text.empty() ? std::move(piece.value) : std::move(literal.text) + piece.value;
    literal.opaque |= piece.opaque;
    if (tokens.size() > 1) literal.pieces.push_back(piece.span);
  }
  return literal;
}

ast::Expr::Node Builder::specialForm(P::SpecialFormContext* ctx) {
  if (auto* form = taken<P::CaseFormContext>(ctx)) {
    ast::Case choice{expression(form->operand)};
    for (size_t i = 0; i < form->whens.size(); ++i) {
      choice.branches.push_back({expression(form->whens[i]), expression(form->thens[i])});
    }
    choice.otherwise = expression(form->otherwise);
    return choice;
  }
  if (auto* form = taken<P::CastFormContext>(ctx)) {
    if (!form->type->types.empty()) refuse(span(form->type), "CAST can only give a primitive type");
    return ast::Cast{expression(form->operand), type(form->type), span(form->type)};
  }
  if (auto* form = taken<P::SubqueryFormContext>(ctx)) {
    using Kind = ast::Subquery::Kind;
    return ast::Subquery{.kind = kindOf(ctx->start) == tok::EXISTS ? Kind::Exists : Kind::Scalar,
                         .query = query(form->query->query)};
  }
  if (auto* form = taken<P::KeywordCallFormContext>(ctx))
    return call(qualified({}, name(tokenOf(ctx->start))), form->call);
  if (auto* form = taken<P::DatetimeFormContext>(ctx)) return datetime(form);
  if (auto* form = taken<P::IntervalFormContext>(ctx)) return interval(form);
  if (auto* form = taken<P::ExtractFormContext>(ctx))
    return timeFieldCall("", form->unit, form->operand);
  if (auto* form = taken<P::FloorFormContext>(ctx)) {
    if (form->unit) return timeFieldCall("floor_", form->unit, form->operand);
    return builtIn("floor", span(ctx->start), listOf(expression(form->operand)));
  }
  const auto value = decodeCharsetLiteral(written(ctx->start).substr(1), written(ctx->stop));
  if (!value) refuse(span(ctx), "the character set is unknown, or these bytes are not in it");
  return ast::Literal{LiteralKind::String, *value};
}

ast::Expr::Node Builder::datetime(P::DatetimeFormContext* ctx) {
  if (ctx->call) return call(qualified({}, name(tokenOf(ctx->start))), ctx->call);
  ast::Text value = text(ctx->value);
  if (value.opaque) return ast::Opaque{written(ctx)};
  const tok::Kind keyword = kindOf(ctx->start);
  return ast::Literal{keyword == tok::DATE        ? LiteralKind::Date
                      : keyword == tok::TIMESTAMP ? LiteralKind::Timestamp
                                                  : LiteralKind::TimestampLocalTz,
                      std::move(value.value)};
}

ast::Interval Builder::interval(P::IntervalFormContext* ctx) {
  const std::optional<ast::IntervalUnit> unit = intervalUnit(written(ctx->unit));
  if (!unit)
    refuse(span(ctx->unit), "an interval's range can only be YEAR TO MONTH or DAY TO SECOND");
  const Span where = span(ctx->amount);
  switch (kindOf(ctx->amount)) {
    case tok::NUMBER: return {makeExpr(where, number(ctx->amount)), *unit};
    case tok::STRING: return {makeExpr(where, strings({ctx->amount})), *unit};
    case tok::OPAQUE:
      return {makeExpr(where, ast::Opaque{std::string(written(ctx->amount))}), *unit};
    default: return {expression(ctx->operand), *unit};
  }
}

ast::Call Builder::call(ast::QualifiedName function, P::ArgumentsContext* ctx) {
  ast::Call call{.function = std::move(function),
                 .distinct = kindOf(ctx->quantifier) == tok::DISTINCT};
  call.star = !ctx->quantifier && ctx->items.size() == 1 &&
              ctx->items[0]->start == ctx->items[0]->stop &&
              kindOf(ctx->items[0]->start) == tok::STAR;
  if (!call.star) {
    call.arguments.reserve(ctx->items.size());
    for (P::ExpressionContext* item : ctx->items) call.arguments.push_back(expressionOrStar(item));
  }
  if (ctx->over) call.over = std::make_unique<ast::Window>(window(ctx->over));
  return call;
}

ast::Call Builder::builtIn(std::string function, Span span, ast::ExprList arguments) {
  return {{span, {}, {span, function, function}}, std::move(arguments)};
}

ast::Call Builder::timeFieldCall(std::string_view prefix, P::IdentifierContext* unit,
                                 P::ExpressionContext* value) {
  std::string field = unitName(written(unit->start));
  const bool isExtract = prefix.empty();
  if (kindOf(unit->start) != tok::TIME_UNIT && field != "quarter" && field != "week" &&
      !(isExtract && field == "dayofweek")) {
    refuse(span(unit),
           fmt::format("expected YEAR, QUARTER, MONTH, WEEK, DAY, {}HOUR, MINUTE or SECOND",
                       isExtract ? "DAYOFWEEK, " : ""));
  }
  if (isExtract && field == "week") field = "weekofyear";
  return builtIn(std::string(prefix) + field, span(unit), listOf(expression(value)));
}

}  // namespace hqlc::syntax

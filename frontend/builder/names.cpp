// Names, strings, numbers, properties and types.
#include <fmt/format.h>

#include "common/strings.h"
#include "frontend/builder/builder.h"
#include "frontend/lexer/scan.h"
#include "frontend/lexer/string_literal.h"

namespace hqlc::syntax {
namespace {

constexpr int kMaxCharLength = 255;
constexpr int kMaxVarcharLength = 65535;

constexpr std::pair<std::string_view, TypeKind> kPrimitiveTypes[] = {
    {"string", TypeKind::String},   {"int", TypeKind::Int},
    {"bigint", TypeKind::BigInt},   {"double", TypeKind::Double},
    {"decimal", TypeKind::Decimal}, {"timestamp", TypeKind::Timestamp},
    {"date", TypeKind::Date},       {"boolean", TypeKind::Boolean},
    {"tinyint", TypeKind::TinyInt}, {"smallint", TypeKind::SmallInt},
    {"integer", TypeKind::Int},     {"float", TypeKind::Float},
    {"varchar", TypeKind::Varchar}, {"char", TypeKind::Char},
    {"binary", TypeKind::Binary},   {"dec", TypeKind::Decimal},
    {"numeric", TypeKind::Decimal}, {"timestamplocaltz", TypeKind::TimestampLocalTz}};

/// What other databases and languages call Hive's types.
constexpr std::pair<std::string_view, std::string_view> kForeignTypes[] = {
    {"text", "string"},    {"varchar2", "varchar"}, {"nvarchar", "varchar"}, {"long", "bigint"},
    {"bool", "boolean"},   {"number", "decimal"},   {"time", "timestamp"},   {"real", "float"},
    {"short", "smallint"}, {"byte", "tinyint"},     {"blob", "binary"}};

TypeKind primitiveKind(std::string_view word, Span span) {
  for (const auto& [name, kind] : kPrimitiveTypes) {
    if (equalsIgnoreCase(word, name)) return kind;
  }
  const std::string lower = toLower(word.substr(0, 80));
  if (lower == "datetime") {  // Hive's parser knows this one, and its analysis refuses it.
    throw Error(
        {.code = 10099,
         .rule = "invalid-query",
         .span = span,
         .message = "DATETIME type isn't supported yet. Please use DATE or TIMESTAMP instead"});
  }
  std::vector<std::string> known;
  for (const auto& entry : kPrimitiveTypes) known.emplace_back(entry.first);
  std::optional<std::string> meant = closestMatch(lower, known);
  for (const auto& [foreign, hive] : kForeignTypes) {
    if (lower == foreign) meant = hive;
  }
  refuse(span, fmt::format("Hive has no type named '{:.80}'", word),
         meant ? fmt::format("did you mean {}?", toUpper(*meant)) : "");
}

ast::Name plainName(Span span, std::string_view text, bool quoted, bool opaque) {
  return {span, std::string(text), toLower(text), quoted, opaque};
}

}  // namespace

Builder::Deeper::Deeper(Builder& builder, size_t levels, Rule* where)
    : depth_(builder.depth_), levels_(levels) {
  if (depth_ + levels > kMaxTreeHeight) {
    refuse(builder.span(where->start),
           fmt::format("more than {} operators are applied one to another", kMaxTreeHeight));
  }
  depth_ += levels;
}

std::string Builder::written(const Rule* rule) const {
  const uint32_t begin = tokenOf(rule->start).begin;
  return std::string(source_.text.substr(begin, tokenOf(rule->stop).end - begin));
}

ast::Name Builder::name(const Token& token) {
  const std::string_view word = source_.textOf(token);
  if (word.front() != '`') {
    ast::Name name = plainName(source_.spanOf(token), word, false, token.is(tok::OPAQUE));
    if (token.newlyReserved) newlyReserved_.push_back(name);
    return name;
  }
  std::string unquoted;
  for (size_t at = 1; at + 1 < word.size(); at += word[at] == '`' ? 2 : 1) unquoted += word[at];
  return plainName(source_.spanOf(token), unquoted, true,
                   source_.tolerant && hasPlaceholder(unquoted));
}

std::vector<ast::Name> Builder::names(const std::vector<P::IdentifierContext*>& list) {
  std::vector<ast::Name> result;
  result.reserve(list.size());
  for (P::IdentifierContext* ctx : list) result.push_back(name(ctx));
  return result;
}

ast::Clause<ast::Name> Builder::names(P::IdentifiersContext* ctx) {
  if (!ctx) return {};
  return {span(ctx), names(ctx->names)};
}

ast::QualifiedName Builder::qualified(P::QualifiedNameContext* ctx) {
  if (!ctx) return {};
  ast::Name first = name(ctx->first);
  if (ctx->second) return qualified(std::move(first), name(ctx->second));
  return qualified({}, std::move(first));
}

ast::QualifiedName Builder::qualified(ast::Name database, ast::Name name) {
  if (database) return {database.span.to(name.span), std::move(database), std::move(name)};
  const std::string_view text = name.text;
  const size_t dot = name.quoted && !name.opaque ? text.find('.') : std::string_view::npos;
  if (dot == std::string_view::npos || dot == 0 || dot + 1 == text.size())
    return {name.span, {}, std::move(name)};
  return {name.span, plainName(name.span, text.substr(0, dot), true, false),
          plainName(name.span, text.substr(dot + 1), true, false)};
}

ast::Text Builder::text(const antlr4::Token* token) const {
  if (!token) return {};
  if (kindOf(token) != tok::STRING)
    return {span(token), std::string(written(token)), true, kindOf(token) == tok::OPAQUE};
  return {span(token), unescapeString(written(token)), true,
          source_.tolerant && hasPlaceholder(written(token))};
}

int64_t Builder::integer(P::IntegerValueContext* ctx, int64_t ifOpaque) const {
  if (kindOf(ctx->start) == tok::OPAQUE) return ifOpaque;
  const std::optional<int64_t> value = toInteger(written(ctx->start));
  if (!value || *value > INT32_MAX)
    refuse(span(ctx), fmt::format("expected a whole number up to {}", INT32_MAX));
  return *value;
}

std::vector<ast::Property> Builder::properties(const std::vector<P::PropertyContext*>& list,
                                               bool needValues) const {
  std::vector<ast::Property> result;
  for (P::PropertyContext* ctx : list) {
    if (needValues && !ctx->value)
      refuse(span(ctx), "this property has no value", "write 'key' = 'value'");
    result.push_back({text(ctx->key), text(ctx->value)});
  }
  return result;
}

ast::Clause<ast::Property> Builder::properties(P::PropertiesContext* ctx, bool needValues) const {
  if (!ctx) return {};
  return {span(ctx), properties(ctx->items, needValues)};
}

ast::Clause<ast::Property> Builder::properties(P::TablePropertiesContext* ctx) const {
  if (!ctx) return {};
  return {span(ctx), properties(ctx->props->items)};
}

Type Builder::type(P::DataTypeContext* ctx) {
  if (ctx->types.empty()) return primitiveType(ctx);
  std::vector<Type> parts;
  for (P::DataTypeContext* part : ctx->types) parts.push_back(type(part));
  switch (kindOf(ctx->start)) {
    case tok::ARRAY: return Type::array(parts[0]);
    case tok::MAP:
      if (parts[0].isNested())
        refuse(span(ctx->types[0]), "the key of a map must have a primitive type");
      return Type::map(parts[0], parts[1]);
    case tok::UNIONTYPE: return Type::unionOf(parts);
    default: break;
  }
  std::vector<Field> fields;
  for (size_t i = 0; i < parts.size(); ++i) fields.push_back({name(ctx->names[i]).text, parts[i]});
  return Type::structOf(std::move(fields));
}

Type Builder::primitiveType(P::DataTypeContext* ctx) const {
  if (kindOf(ctx->start) == tok::OPAQUE) return {};
  if (ctx->zoned) return TypeKind::TimestampLocalTz;
  const std::string_view word = written(ctx->start);
  const TypeKind kind = primitiveKind(word, span(ctx->start));
  const auto& sizes = ctx->sizes;
  // Hive's parser takes any size, and its analysis refuses it.
  const auto size = [&](size_t index, std::string_view what, int least, int most) {
    const int64_t value = integer(sizes[index], index == 0 ? most : least);
    if (value >= least && value <= most) return static_cast<int>(value);
    throw Error({.rule = "invalid-query",
                 .span = span(sizes[index]),
                 .message = fmt::format("the {} of a {} must be from {} to {}", what, toUpper(word),
                                        least, most)});
  };
  if (kind == TypeKind::Decimal) {
    const int precision = sizes.empty() ? 10 : size(0, "precision", 1, Type::kMaxPrecision);
    return Type::decimal(precision, sizes.size() < 2 ? 0 : size(1, "scale", 0, precision));
  }
  if (kind == TypeKind::Char || kind == TypeKind::Varchar) {
    if (sizes.size() != 1) {
      refuse(span(ctx), fmt::format("{} needs one length", toUpper(word)),
             fmt::format("write {}(n), or STRING for text of any length", toUpper(word)));
    }
    return kind == TypeKind::Char ? Type::fixedChar(size(0, "length", 1, kMaxCharLength))
                                  : Type::varchar(size(0, "length", 1, kMaxVarcharLength));
  }
  if (!sizes.empty()) refuse(span(ctx), fmt::format("{} takes no size", toUpper(word)));
  return kind;
}

}  // namespace hqlc::syntax

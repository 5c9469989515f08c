#include "analyzer/explain/expr_text.h"

#include <fmt/format.h>

#include <cctype>

#include "common/strings.h"
#include "common/values/text.h"

namespace hqlc {
namespace {

constexpr size_t kLongestList = 20;

/// How tightly a form binds; an operand that binds no tighter than its operator gets parentheses.
enum class Binding : uint8_t { Or, And, Not, Comparison, Sum, Product, Atom };

std::string quoted(std::string_view text) {
  std::string out = "'";
  for (const char c : text) {
    if (c == '\'' || c == '\\') out += '\\';
    out += c >= 0 && c < ' ' ? fmt::format("\\{:03o}", c) : std::string(1, c);
  }
  return out + "'";
}

std::string literalText(const Value& value) {
  if (value.isNull()) return "NULL";
  const Type& type = value.type();
  const std::string text = toText(value);
  if (type.isText() || type.is(TypeKind::Binary)) return quoted(text);
  if (type.isTemporal()) return toUpper(type.toString()) + " " + quoted(text);
  return type.isInterval() ? "INTERVAL " + quoted(text) : text;
}

Binding bindingOfCall(const Expr& call) {
  if (!call.function->definition || call.arguments.size() != 2) return Binding::Atom;
  const std::string_view name = call.function->definition->name;
  if (name == "like" || name == "rlike") return Binding::Comparison;
  if (name == "*" || name == "/" || name == "%" || name == "div") return Binding::Product;
  return name == "[]" || std::isalpha(name[0]) ? Binding::Atom : Binding::Sum;
}

Binding bindingOf(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::Or: return Binding::Or;
    case ExprKind::And: return Binding::And;
    case ExprKind::Not: return Binding::Not;
    case ExprKind::IsNull:
    case ExprKind::Compare:
    case ExprKind::InList:
    case ExprKind::InSubquery: return Binding::Comparison;
    case ExprKind::Call: return bindingOfCall(expr);
    default: return Binding::Atom;
  }
}

std::string_view symbolOf(CompareOp op) {
  constexpr std::string_view kSymbols[] = {"=", "<>", "<", "<=", ">", ">=", "<=>"};
  return kSymbols[static_cast<size_t>(op)];
}

class ExprWriter {
 public:
  explicit ExprWriter(const ExprNames& names) : names_(names) {}

  std::string text(const Expr& expr) const {
    switch (expr.kind) {
      case ExprKind::Opaque: return expr.span.text().empty() ? "?" : std::string(expr.span.text());
      case ExprKind::Literal: return literalText(expr.value);
      case ExprKind::Column: return names_.column(expr.column);
      case ExprKind::Call: return call(expr);
      case ExprKind::Cast: return fmt::format("CAST({} AS {})", list(expr.arguments), expr.type);
      case ExprKind::And: return infix(expr, "AND");
      case ExprKind::Or: return infix(expr, "OR");
      case ExprKind::Not: return negation(expr);
      case ExprKind::IsNull: return operand(expr, 0) + " IS NULL";
      case ExprKind::Compare: return infix(expr, symbolOf(expr.compare));
      case ExprKind::InList: return operand(expr, 0) + " IN (" + list(expr.arguments, 1) + ")";
      case ExprKind::Case: return caseText(expr);
      case ExprKind::Coalesce: return "coalesce(" + list(expr.arguments) + ")";
      case ExprKind::ScalarSubquery: return subquery(expr);
      case ExprKind::Exists: return "EXISTS " + subquery(expr);
      case ExprKind::InSubquery: return "(" + list(expr.arguments) + ") IN " + subquery(expr);
    }
    return {};
  }

  std::string list(const std::vector<ExprPtr>& exprs, size_t first = 0) const {
    std::vector<std::string> pieces;
    for (size_t i = first; i < exprs.size() && pieces.size() < kLongestList; ++i) {
      pieces.push_back(text(*exprs[i]));
    }
    if (const size_t rest = exprs.size() - first - pieces.size()) {
      pieces.push_back(fmt::format("... {} more", rest));
    }
    return join(pieces, ", ");
  }

 private:
  std::string operand(const Expr& parent, size_t index) const {
    const Expr& expr = *parent.arguments[index];
    const bool bare = bindingOf(expr) == Binding::Atom || bindingOf(expr) > bindingOf(parent);
    return bare ? text(expr) : "(" + text(expr) + ")";
  }

  std::string infix(const Expr& expr, std::string_view symbol) const {
    std::vector<std::string> pieces;
    for (size_t i = 0; i < expr.arguments.size(); ++i) pieces.push_back(operand(expr, i));
    return join(pieces, fmt::format(" {} ", symbol));
  }

  std::string negation(const Expr& expr) const {
    const Expr& input = *expr.arguments[0];
    return input.kind == ExprKind::IsNull ? operand(input, 0) + " IS NOT NULL"
                                          : "NOT " + operand(expr, 0);
  }

  std::string call(const Expr& expr) const {
    const BoundFunction& function = *expr.function;
    const std::string_view name = function.definition ? function.definition->name : ".";
    if (name == ".") return operand(expr, 0) + "." + function.variant;
    if (name == "[]") return operand(expr, 0) + "[" + list(expr.arguments, 1) + "]";
    if (bindingOf(expr) != Binding::Atom) return infix(expr, toUpper(name));
    return fmt::format("{}({})", name, list(expr.arguments));
  }

  std::string caseText(const Expr& expr) const {
    std::string out = "CASE";
    for (size_t i = 0; i + 1 < expr.arguments.size(); i += 2) {
      out += " WHEN " + text(*expr.arguments[i]) + " THEN " + text(*expr.arguments[i + 1]);
    }
    return out + " ELSE " + text(*expr.arguments.back()) + " END";
  }

  std::string subquery(const Expr& expr) const {
    return "(" + names_.subquery(*expr.subquery) + ")";
  }

  const ExprNames& names_;
};

}  // namespace

std::string exprText(const Expr& expr, const ExprNames& names) {
  return ExprWriter(names).text(expr);
}

std::string exprListText(const std::vector<ExprPtr>& exprs, const ExprNames& names) {
  return ExprWriter(names).list(exprs);
}

}  // namespace hqlc

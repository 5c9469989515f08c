#include <algorithm>
#include <cmath>
#include <set>

#include "common/strings.h"
#include "common/values/calendar.h"
#include "common/values/convert.h"
#include "common/values/text.h"
#include "common/values/utf8.h"
#include "frontend/keywords.h"
#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/text.h"
#include "lint-rules/support/writes.h"

namespace hqlc::lint {
namespace {

int wholeDigitsOf(const Type& type) {
  constexpr int kIntegerDigits[] = {3, 5, 10, 19};
  return type.isInteger()
             ? kIntegerDigits[static_cast<int>(type.kind()) - static_cast<int>(TypeKind::TinyInt)]
             : type.precision() - type.scale();
}

bool hasLength(const Type& type) { return type.is(TypeKind::Varchar) || type.is(TypeKind::Char); }

bool isNarrowing(const Type& from, const Type& to) {
  if (to.isInteger() && from.is(TypeKind::Decimal))
    return from.scale() > 0 || wholeDigitsOf(from) >= wholeDigitsOf(to);
  if (to.isInteger()) return from.isFloating() || (from.isInteger() && from.kind() > to.kind());
  if (to.is(TypeKind::Decimal) && (from.isInteger() || from.is(TypeKind::Decimal)))
    return wholeDigitsOf(from) > wholeDigitsOf(to) || from.scale() > to.scale();
  if (hasLength(from) && hasLength(to)) return from.length() > to.length();
  return from.is(TypeKind::Timestamp) && to.is(TypeKind::Date);
}

/// The digits after the point, without the zeros at their end.
int fractionDigitsOf(const std::string& number) {
  const size_t point = number.find('.');
  if (point == std::string::npos || number.find_first_of("eE") != std::string::npos) return 0;
  return static_cast<int>(number.find_last_not_of("0 ") - point);
}

bool constantFits(const Value& value, const Type& to) {
  const Type& from = value.type();
  if (from.isNested() || from.is(TypeKind::Boolean)) return true;
  const std::string text = toText(value);
  if (hasLength(to)) {
    const auto end =
        text.begin() + static_cast<ptrdiff_t>(to.is(TypeKind::Char) ? text.find_last_not_of(' ') + 1
                                                                    : text.size());
    return std::count_if(text.begin(), end, startsCharacter) <= to.length();
  }
  if (to.isTemporal() && (from.isText() || from.is(TypeKind::Timestamp))) {
    const std::optional<Int128> time = timestampFromText(text);
    return time && (!to.is(TypeKind::Date) || *time % kNanosPerDay == 0);
  }
  if (!to.isNumeric() || from.isTemporal()) return true;
  const std::optional<long double> number = numberOf(value);
  if (!number || to.isFloating()) return number.has_value();
  const bool wholeFits = to.isInteger() ? fitsInteger(*number, to)
                                        : std::fabs(*number) < std::pow(10.0L, wholeDigitsOf(to));
  return wholeFits && fractionDigitsOf(text) <= to.scale();
}

/// Looks at each value that can reach one column of the target.
struct NarrowingSearch {
  Context& lint;
  const Column& target;
  /// The select item; false for VALUES, where each value is reported at its own place.
  Span place;
  /// What a CAST could go around without changing the rest of the query, and its name.
  Span castable;
  std::string alias;
  std::set<ColumnId> seen;

  void inColumn(ColumnId column) {
    column = lint.plan.originOf(column);
    const auto [node, position] = lint.plan.makerOf(column);
    if (node == nullptr || !seen.insert(column).second) return;
    if (const Expr* definition = lint.plan.definitionOf(column)) return inValue(*definition);
    if (const auto* operation = node->as<SetOperation>()) {
      for (const std::vector<ColumnId>& input : operation->inputColumns) inColumn(input[position]);
    } else if (const auto* values = node->as<Values>()) {
      for (const std::vector<ExprPtr>& row : values->rows) inValue(*row[position]);
    } else if (const auto traced = lint.plan.trace(column);
               traced && isNarrowing(traced->column->type, target.type)) {
      report(place, fmt::format("'{}' is {}", traced->column->name, traced->column->type));
    }
  }

  void inValue(const Expr& expr) {
    const Expr& value = asWritten(expr);
    if (value.kind == ExprKind::Column) return inColumn(value.column);
    if (value.kind == ExprKind::Cast || value.type == target.type ||
        target.type.is(TypeKind::String))
      return;
    const std::optional<Value> constant = lint.constant(value);
    if (constant && !constantFits(*constant, target.type))
      report(value.span, "this value does not fit");
  }

  void report(Span value, const std::string& problem) {
    Diagnostic& finding = lint.report(place ? place : value, "{}, and the column '{}' is only {}",
                                      problem, target.name, target.type);
    finding.withHelp("widen the column, or write the CAST to show that the loss is meant");
    const Span span = place ? castable : lint.settings.hiveVersion >= 3 ? value : Span();
    if (!span) return;
    finding.withFix(
        Safety::Safe, finding.help,
        {insertBefore(span, "CAST("),
         insertAfter(span, fmt::format(" AS {}){}", toUpper(target.type.toString()), alias))});
  }
};

void checkInsertNarrowing(Context& lint) {
  for (const TableInsert& insert : tableInsertsOf(lint)) {
    const ast::Query& query = *insert.written.query;
    const auto* select = query.as<ast::Select>();
    // These clauses may use an output, and would then see the converted value.
    const bool isPlain = select && !select->distinct && !select->having && !select->qualify &&
                         !query.orderBy && !query.sortBy && !query.clusterBy &&
                         !query.distributeBy &&
                         !(select->groupBy && lint.settings.flag("hive.groupby.position.alias"));
    for (size_t i = 0; i < insert.branch.targetColumns.size(); ++i) {
      if (insert.isKey(insert.columns[i])) continue;
      const OutputColumn& output = insert.outputs()[i];
      const ColumnId id = insert.branch.select.query.outputs[i];
      NarrowingSearch search{lint, *insert.columns[i],
                             query.as<ast::Values>() ? Span() : output.span};
      const Expr* item = lint.plan.definitionOf(id);
      if (isPlain && item && output.origin != OutputColumn::Origin::Star &&
          output.span.contains(item->span))
        search.castable = item->span;
      if (output.origin == OutputColumn::Origin::BareColumn)
        search.alias = " AS " + quoteIfNeeded(output.name);
      search.inColumn(id);
    }
  }
}

}  // namespace

extern const Rule kInsertNarrowing{
    .name = "insert-narrowing",
    .severity = Severity::Warning,
    .summary = "An INSERT stores a column or a constant in a type too small for it.",
    .why =
        "Hive converts without a word: integers wrap, text and fractions are cut, and decimals "
        "that are too large become NULL.",
    .bad =
        "CREATE TABLE ids (id INT);\n"
        "INSERT INTO ids SELECT id FROM customers;",
    .good =
        "CREATE TABLE ids (id BIGINT);\n"
        "INSERT INTO ids SELECT id FROM customers;",
    .fix = "Safe fix: writes the CAST that Hive applies anyway.",
    .check = checkInsertNarrowing,
};

}  // namespace hqlc::lint

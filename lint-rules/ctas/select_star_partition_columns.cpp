#include <algorithm>

#include "common/strings.h"
#include "frontend/keywords.h"
#include "lint-rules/context.h"
#include "lint-rules/support/text.h"
#include "lint-rules/support/writes.h"

namespace hqlc::lint {
namespace {

bool isStarAt(Span span, const Context& lint) {
  return std::any_of(lint.written.selects.begin(), lint.written.selects.end(),
                     [&](const ast::Select* select) {
                       return select->span.contains(span) &&
                              std::any_of(select->items.begin(), select->items.end(),
                                          [&](const ast::SelectItem& item) {
                                            return item.span == span && item.expr->as<ast::Star>();
                                          });
                     });
}

/// A view is bound with its stars expanded, so only its original text shows them.
bool viewHidesInStar(const std::string& view, const std::string& column, const Context& lint) {
  const size_t dot = view.find('.');
  const TablePtr table = lint.catalog.table(view.substr(0, dot), view.substr(dot + 1));
  const std::vector<std::string> tokens = roughTokens(table->viewOriginalText, SIZE_MAX);
  const auto from = std::find(tokens.begin(), tokens.end(), "from");
  return std::find(tokens.begin(), from, "*") != from &&
         std::find(tokens.begin(), from, column) == from;
}

/// The partition key that reaches the column through nothing but stars.
std::optional<TracedColumn> keyBehindStars(ColumnId column, std::set<ColumnId>& seen,
                                           const Context& lint) {
  const auto [node, position] = lint.plan.makerOf(column);
  if (node == nullptr || !seen.insert(column).second) return std::nullopt;
  if (const auto* operation = node->as<SetOperation>()) {
    for (const std::vector<ColumnId>& input : operation->inputColumns) {
      if (const auto key = keyBehindStars(input[position], seen, lint)) return key;
    }
  }
  const auto* shared = node->as<SharedRef>();
  const bool isView = shared && shared->source->origin == SharedPlan::Origin::View;
  if (isView && !viewHidesInStar(shared->source->name, lint.nameOf(column), lint))
    return std::nullopt;
  const std::optional<ColumnId> source = lint.plan.copiedFrom(column);
  if (isView || !source) {
    const std::optional<TracedColumn> traced = lint.plan.trace(column);
    return traced && traced->isPartitionKey ? traced : std::nullopt;
  }
  const std::optional<TracedColumn> key = keyBehindStars(*source, seen, lint);
  return key && (shared || isStarAt(lint.plan.definitionOf(column)->span, lint)) ? key
                                                                                 : std::nullopt;
}

/// What the star of that output stands for; empty if that cannot be written safely.
std::string columnsOfStar(const BoundQuery& query, size_t index, const Context& lint) {
  const Span star = query.outputs[index].span;
  if (query.hasUnknownOutputs || !lint.plan.definitionOf(query.query.outputs[index])) return "";
  const bool mayClash = std::any_of(lint.nodes.begin(), lint.nodes.end(), [](const PlanNode* node) {
    return node->as<Join>() || node->as<Generate>();
  });
  std::vector<std::string> names;
  for (const OutputColumn& output : query.outputs) {
    if (output.span != star) continue;
    const size_t aliasSize = output.header.size() - output.name.size();
    if (mayClash && aliasSize == 0) return "";
    names.push_back((mayClash ? quoteIfNeeded(output.header.substr(0, aliasSize - 1)) + "." : "") +
                    quoteIfNeeded(output.name));
  }
  return join(names, ", ");
}

/// `expects` tells whether the target is ready for that key as that output.
void reportStarKeys(const BoundQuery& query,
                    const std::function<bool(size_t, const std::string&)>& expects, Context& lint) {
  for (size_t i = 0; i < query.outputs.size(); ++i) {
    const OutputColumn& output = query.outputs[i];
    std::set<ColumnId> seen;
    const std::optional<TracedColumn> key = keyBehindStars(query.query.outputs[i], seen, lint);
    if (!key || expects(i, key->column->name)) continue;
    Diagnostic& finding = lint.report(output.span, "'*' includes '{}', a partition key of '{}'",
                                      key->column->name, key->table->name);
    finding.withHelp("list the columns that you mean");
    if (const std::string names = columnsOfStar(query, i, lint); !names.empty())
      finding.withFix(Safety::Safe, finding.help, {{output.span, names}});
  }
}

void checkSelectStarPartitionColumns(Context& lint) {
  if (const BoundQuery* query = ctasQueryOf(lint)) {
    const auto& keys = lint.syntax.as<ast::CreateTable>()->partitionedBy;
    reportStarKeys(
        *query,
        [&](size_t, const std::string& name) {
          return std::any_of(keys.begin(), keys.end(),
                             [&](const ast::ColumnDef& key) { return key.name.lower == name; });
        },
        lint);
  }
  for (const TableInsert& insert : tableInsertsOf(lint)) {
    if (insert.branch.select.hasUnknownOutputs) continue;
    reportStarKeys(
        insert.branch.select,
        [&](size_t i, const std::string& name) {
          return i < insert.columns.size() &&
                 (insert.isKey(insert.columns[i]) || insert.columns[i]->name == name);
        },
        lint);
  }
}

}  // namespace

extern const Rule kSelectStarPartitionColumns{
    .name = "select-star-partition-columns",
    .severity = Severity::Warning,
    .duringRun = true,
    .summary = "`*` carries partition columns into a table that does not expect them.",
    .why =
        "`*` includes the partition keys, last. They become plain columns of a new table, or land "
        "in the wrong columns of an INSERT, or are values too many.",
    .bad =
        "INSERT OVERWRITE TABLE sales PARTITION (day = '2025-03-02')\n"
        "SELECT * FROM sales WHERE day = '2025-03-01';",
    .good =
        "INSERT OVERWRITE TABLE sales PARTITION (day = '2025-03-02')\n"
        "SELECT id, customer, price, sold FROM sales WHERE day = '2025-03-01';",
    .fix = "Safe fix: lists the columns.",
    .check = checkSelectStarPartitionColumns,
};

}  // namespace hqlc::lint

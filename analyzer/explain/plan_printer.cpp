#include "analyzer/explain/plan_printer.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "analyzer/explain/expr_text.h"
#include "analyzer/explain/plan_outline.h"
#include "common/strings.h"

namespace hqlc {
namespace {

void appendTree(const PlanOutline& node, size_t depth, std::string& out) {
  out.append(2 * depth, ' ');
  out += node.name;
  if (!node.subject.empty()) out += " " + node.subject;
  for (const auto& [label, text] : node.details) out += fmt::format(" [{}: {}]", label, text);
  std::vector<std::string> figures;
  if (node.estimatedRows >= 0) figures.push_back(fmt::format("~{:.0f} rows", node.estimatedRows));
  for (const auto& [label, text] : node.annotations) figures.push_back(label + ": " + text);
  if (!figures.empty()) out += "  (" + join(figures, ", ") + ")";
  out += '\n';
  for (const PlanOutline& child : node.children) appendTree(child, depth + 1, out);
}

nlohmann::ordered_json toJson(const PlanOutline& node) {
  nlohmann::ordered_json json{{"operator", node.name}};
  if (!node.subject.empty()) json["subject"] = node.subject;
  for (const auto& [label, text] : node.details) json["details"][label] = text;
  if (node.estimatedRows >= 0) json["estimatedRows"] = std::round(node.estimatedRows);
  for (const auto& [label, text] : node.annotations) json["profile"][label] = text;
  for (const PlanOutline& child : node.children) json["inputs"].push_back(toJson(child));
  return json;
}

}  // namespace

std::string printExpr(const Expr& expr, const ColumnTable& columns) {
  return exprText(expr, {[&](ColumnId id) { return columns[id].name; },
                         [](const Subquery&) { return std::string("SELECT ..."); }});
}

std::string printPlan(const Query& query, const ColumnTable& columns,
                      const PlanAnnotator& annotate) {
  std::string out;
  appendTree(outlinePlan(query, columns, annotate), 0, out);
  return out;
}

std::string printPlanAsJson(const Query& query, const ColumnTable& columns,
                            const PlanAnnotator& annotate) {
  return toJson(outlinePlan(query, columns, annotate))
      .dump(2, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace hqlc

#include "analyzer/explain/plan_printer.h"

#include <doctest/doctest.h>

namespace hqlc {
namespace {

TEST_CASE("an operand gets parentheses only if it binds less tightly") {
  ColumnTable columns;
  const ExprPtr a = columns.reference(columns.add("a", TypeKind::Boolean));
  const ExprPtr b = columns.reference(columns.add("b", TypeKind::Boolean));
  CHECK(printExpr(*makeAnd({makeOr({a, b}), makeNot(a)}), columns) == "(a OR b) AND NOT a");
  CHECK(printExpr(*makeOr({makeAnd({a, b}), makeNot(makeIsNull(a))}), columns) ==
        "a AND b OR a IS NOT NULL");
}

TEST_CASE("text and JSON show the same plan, with its notes and its quotes escaped") {
  ColumnTable columns;
  const ColumnId id = columns.add("word", TypeKind::String);
  const Query query{makePlan(Values{{id}, {{makeLiteral(Value::ofString("it's"))}}}), {id}};
  query.plan->estimatedRows = 1;
  const PlanAnnotator annotate = [](const PlanNode&) { return PlanNotes{{"time", "2 ms"}}; };
  CHECK(printPlan(query, columns, annotate) ==
        "Output word\n  Values ('it\\'s') [columns: word]  (~1 rows, time: 2 ms)\n");
  const std::string json = printPlanAsJson(query, columns, annotate);
  for (const char* part : {R"x("operator": "Values")x", R"x("subject": "('it\\'s')")x",
                           R"x("estimatedRows": 1)x", R"x("time": "2 ms")x"}) {
    CHECK(json.c_str() == doctest::Contains(part));
  }
}

}  // namespace
}  // namespace hqlc

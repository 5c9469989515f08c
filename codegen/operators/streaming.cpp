// The operators that keep no rows.
#include <algorithm>

#include "codegen/operators/translator.h"
#include "common/diagnostic.h"

namespace hqlc {

std::unique_ptr<BatchSource> evaluatedRows(Translator& translator,
                                           const std::vector<ColumnId>& columns,
                                           const std::vector<std::vector<ExprPtr>>& rows) {
  std::vector<std::vector<Value>> values(translator.isDescribing() ? 0 : rows.size());
  for (size_t row = 0; row < values.size(); ++row) {
    for (const ExprPtr& expr : rows[row])
      values[row].push_back(translator.constants->evaluate(expr));
  }
  return constantRows(typesOf(translator.references(columns)), std::move(values));
}

void translate(const Values& values, const Translation& at) {
  at.translator.start("values", evaluatedRows(at.translator, values.columns, values.rows),
                      values.columns, at.consumer);
}

void translate(const Filter& filter, const Translation& at) {
  at.produceInput(0, [&](Pipeline& pipeline) {
    pipeline.addStep("filter", Pipeline::Rows::Fewer, [&](Emitter& emitter, const auto& next) {
      const IrBlock rejected = emitter.ir.newBlock("rejected");
      emitter.require(filter.predicate, rejected);
      next();
      emitter.ir.jump(rejected);
      emitter.ir.enter(rejected);
    });
    at.consumer(pipeline);
  });
}

void translate(const Project& project, const Translation& at) {
  std::vector<Assignment> wanted = project.assignments;
  std::erase_if(wanted, [&](const Assignment& each) { return !at.demand.wants(each.id); });
  const auto isLiteral = [](const Assignment& each) {
    return each.expr->kind == ExprKind::Literal;
  };
  if (isOneEmptyRow(*at.node.inputs[0]) && std::all_of(wanted.begin(), wanted.end(), isLiteral)) {
    // A row of literals is data, like VALUES.
    Values row{.rows = {{}}};
    for (const auto& [id, expr] : wanted) {
      row.columns.push_back(id);
      row.rows[0].push_back(expr);
    }
    return translate(row, at);
  }
  at.produceInput(0, [&](Pipeline& pipeline) {
    pipeline.project(wanted);
    at.consumer(pipeline);
  });
}

void translate(const Limit& limit, const Translation& at) {
  if (limit.count == 0) return;
  const std::vector<ColumnId> passed = at.passedColumns();
  const std::vector<ExprPtr> inputs = at.translator.references(passed);
  RowQuota quota{limit.offset, limit.count};
  at.produceInput(0, [&](Pipeline& pipeline) {
    pipeline.makeSerial();
    pipeline.stopWhen([&] { return quota.toPass == 0; });
    pipeline.addRelay("limit", inputs, makeLimit(typesOf(inputs), quota), passed);
    at.consumer(pipeline);
  });
}

void translate(const SetOperation& set, const Translation& at) {
  if (set.kind != SetKind::Union || !set.all)
    fail("internal error: a set operation was left in the plan");
  for (size_t input = 0; input < at.node.inputs.size(); ++input) {
    std::vector<Assignment> renamed;
    for (size_t index = 0; index < set.columns.size(); ++index) {
      if (!at.demand.wants(set.columns[index])) continue;
      renamed.push_back(
          {set.columns[index], at.translator.columns.reference(set.inputColumns[input][index])});
    }
    at.produceInput(input, [&](Pipeline& pipeline) {
      pipeline.project(renamed);
      at.consumer(pipeline);
    });
  }
}

void translate(const Generate& generate, const Translation& at) {
  std::vector<ColumnId> outputs = at.passedColumns();
  std::vector<ExprPtr> inputs = at.translator.references(outputs);
  const std::vector<Type> passed = typesOf(inputs);
  inputs.insert(inputs.end(), generate.arguments.begin(), generate.arguments.end());
  outputs.insert(outputs.end(), generate.columns.begin(), generate.columns.end());
  const std::vector<Type> generated = typesOf(at.translator.references(generate.columns));
  at.produceInput(0, [&](Pipeline& pipeline) {
    pipeline.addRelay(std::string(generate.function->definition->name), inputs,
                      makeGenerator(passed, typesOf(generate.arguments), generated, generate.outer,
                                    generate.function->makeTable),
                      outputs);
    at.consumer(pipeline);
  });
}

}  // namespace hqlc

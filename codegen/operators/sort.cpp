// ORDER BY and windows, which both stand on the sorter.
#include <algorithm>

#include "codegen/operators/first_rows.h"
#include "codegen/operators/partitioned_input.h"
#include "codegen/operators/stored_keys.h"
#include "codegen/operators/translator.h"
#include "codegen/operators/window_aggregate.h"
#include "runtime/exec/cut_off.h"
#include "runtime/exec/sort_key_reader.h"
#include "runtime/exec/window.h"

namespace hqlc {
namespace {

/// The columns that go to a sorter, each once.
class SorterInput {
 public:
  explicit SorterInput(std::vector<ExprPtr> passed) : exprs_(std::move(passed)) {}

  size_t add(const ExprPtr& expr) {
    const auto found = std::find_if(exprs_.begin(), exprs_.end(), [&](const ExprPtr& each) {
      return sameExpr(*each, *expr) && isDeterministic(*expr);
    });
    if (found != exprs_.end()) return found - exprs_.begin();
    exprs_.push_back(expr);
    return exprs_.size() - 1;
  }
  const std::vector<ExprPtr>& exprs() const { return exprs_; }
  /// Columns that are added after this serve only as keys.
  void endPayload() { spec.payload = typesOf(exprs_); }
  void addKey(const ExprPtr& expr, SortOrder order, bool isRestored = false) {
    if (expr->kind != ExprKind::Literal)
      spec.keys.push_back({add(expr), expr->type, order, isRestored});
  }

  std::unique_ptr<Sorter> sort(const Translation& at) {
    auto sorter = std::make_unique<Sorter>(spec, at.translator.spill);
    at.produceInput(0, [&](Pipeline& pipeline) { pipeline.run("sort", exprs_, *sorter); });
    sorter->finish();
    at.translator.noteMemory(at.node, sorter->bytes());
    return sorter;
  }

  /// Splits the rows by the hash of the partition keys, which is not kept.
  std::unique_ptr<RowCollector> split(const Translation& at) const {
    ColumnTable& columns = at.translator.columns;
    const ColumnId hash = columns.add("hash", TypeKind::BigInt);
    std::vector<ExprPtr> outputs;
    std::vector<Assignment> computed;
    for (const ExprPtr& expr : exprs_) {
      computed.push_back({columns.add("", expr->type), expr});
      outputs.push_back(columns.reference(computed.back().id));
    }
    std::vector<ExprPtr> keys;
    for (size_t index = 0; index < spec.partitionKeys; ++index)
      keys.push_back(outputs[spec.keys[index].column]);
    auto parts = std::make_unique<RowCollector>(RowLayout(typesOf(outputs)), at.translator.spill,
                                                partitionsFor(at.node.inputs[0]->estimatedRows));
    outputs.push_back(columns.reference(hash));
    at.produceInput(0, [&](Pipeline& pipeline) {
      pipeline.project(computed);
      addHashStep(pipeline, hash, keys);
      pipeline.run("partition", outputs, *parts);
    });
    at.translator.noteMemory(at.node, parts->bytes());
    return parts;
  }

  SortSpec spec;

 private:
  std::vector<ExprPtr> exprs_;
};

}  // namespace

void translate(const Sort& sort, const Translation& at) {
  std::vector<ColumnId> passed = at.passedColumns();
  // A column that is a key need not be stored as well.
  std::vector<bool> isRestored(sort.keys.size());
  for (size_t index = 0; index < sort.keys.size(); ++index) {
    const Expr& key = *sort.keys[index].expr;
    if (!SortKeyReader::canRead(key.type)) break;
    isRestored[index] = key.kind == ExprKind::Column && SortKeyReader::canRestore(key.type) &&
                        std::erase(passed, key.column) != 0;
  }
  SorterInput input(at.translator.references(passed));
  input.endPayload();
  for (size_t index = 0; index < sort.keys.size(); ++index) {
    const SortKey& key = sort.keys[index];
    input.addKey(key.expr, key.order, isRestored[index]);
    if (isRestored[index]) passed.push_back(key.expr->column);
  }
  input.spec.limit = sort.limit;
  std::optional<CutOff> cutOff;
  if (sort.limit && !sort.keys.empty() && SortKeyReader::canRead(sort.keys[0].expr->type)) {
    const auto& [first, order] = sort.keys[0];
    if (requestCutOff(at.translator, *at.node.inputs[0], *first,
                      cutOff.emplace(first->type, order)))
      input.spec.cutOff = &*cutOff;
  }
  const std::unique_ptr<Sorter> sorter = input.sort(at);
  at.translator.start("read sorted", sorter->source(), passed, [&](Pipeline& pipeline) {
    pipeline.markSorted();
    at.consumer(pipeline);
  });
}

void translate(const Window& window, const Translation& at) {
  std::vector<WindowCall> calls = window.calls;
  std::erase_if(calls, [&](const WindowCall& call) { return !at.demand.wants(call.id); });
  if (calls.empty()) return at.produceInput(0, at.consumer);
  // Small inputs go through one sorter, so that they come out in the order that Hive's would.
  constexpr double kRowsWorthSplitting = 100'000;
  const bool isLarge = at.node.inputs[0]->estimatedRows > kRowsWorthSplitting ||
                       at.translator.pipelines.isAlwaysParallel;
  if (isLarge && keepsOnlyFirstRows(window)) return groupFirstRows(window, at);

  std::vector<ColumnId> outputs = at.passedColumns();
  SorterInput input(at.translator.references(outputs));
  WindowSpec spec{.passedColumns = outputs.size()};
  for (const WindowCall& call : calls) {
    outputs.push_back(call.id);
    WindowFunctionSpec& function =
        spec.functions.emplace_back(call.function->window, call.function->result);
    for (const ExprPtr& argument : call.arguments)
      function.arguments.push_back(input.add(argument));
    function.distinct = call.distinct;
    function.frame = call.frame;
    if (call.frame.byRange && hasOffset(call.frame) && !window.orderBy.empty()) {
      spec.rangeColumn = input.add(window.orderBy[0].expr);
      spec.rangeOrder = window.orderBy[0].order;
    }
  }
  input.endPayload();
  for (const ExprPtr& key : window.partitionBy) input.addKey(key, {});
  input.spec.partitionKeys = input.spec.keys.size();
  for (const SortKey& key : window.orderBy) input.addKey(key.expr, key.order);
  input.spec.limit = window.rowsPerPartition;

  const auto compileAggregates = [&](auto rows) {
    for (size_t index = 0; index < calls.size(); ++index) {
      if (spec.functions[index].kind != WindowKind::Aggregate) continue;
      spec.functions[index].makeAggregate =
          aggregateMaker(calls[index], at.translator, static_cast<double>(rows));
    }
  };
  SpillSpace& spill = at.translator.spill;
  if (!isLarge || input.spec.partitionKeys == 0U) {
    const std::unique_ptr<Sorter> sorter = input.sort(at);
    compileAggregates(sorter->rowCount());
    at.translator.start("window", windowedRows(*sorter, spec), outputs, at.consumer);
  } else if (arrivesPartitioned(at.node, at.demand, window.partitionBy)) {
    compileAggregates(at.node.inputs[0]->estimatedRows);
    at.produceInput(0, [&](Pipeline& pipeline) {
      pipeline.addRelay(
          "window", input.exprs(),
          makeMorselWindow(RowLayout(typesOf(input.exprs())), input.spec, spec, spill), outputs);
      at.consumer(pipeline);
    });
  } else {
    const std::unique_ptr<RowCollector> parts = input.split(at);
    compileAggregates(parts->rowCount());
    at.translator.start("window", windowedParts(*parts, input.spec, spec, spill), outputs,
                        at.consumer);
  }
}

}  // namespace hqlc

#include "codegen/operators/translator.h"

#include <algorithm>

#include "codegen/expressions/comparison.h"
#include "common/diagnostic.h"
#include "common/overloaded.h"

namespace hqlc {

Translator::Translator(const Session& session, TableAccess& tables)
    : session(session),
      tables(tables),
      spill([&tables] { return tables.scratchFolder(); },
            session.settings.flag("hqlc.spill.force")),
      files(tables, pipelines.compile) {
  pipelines.isAlwaysParallel = session.settings.flag("hqlc.morsel.small");
  const std::string_view tier = session.settings.text("hqlc.compile.tier");
  if (tier == "auto") return;
  if (tier != "fast" && tier != "optimized")
    fail("hqlc.compile.tier must be auto, fast or optimized, not '{}'", tier);
  pipelines.compile.forcedTier = tier == "fast" ? Tier::Fast : Tier::Optimized;
}

void Translator::produce(const PlanNode& node, const Demand& demand, const Consumer& consumer) {
  const Consumer counted = [&](Pipeline& pipeline) {
    pipeline.passNode(node);
    consumer(pipeline);
  };
  const Translation at{*this, node, demand, counted};
  std::visit(
      Overloaded{[](const OpaqueSource& source) { fail("table {} is not known", source.name); },
                 [&](const auto& op) { translate(op, at); }},
      node.op);
}

void Translator::start(std::string name, std::unique_ptr<BatchSource> source,
                       std::vector<ColumnId> ids, const Consumer& consumer) {
  Pipeline pipeline(pipelines, std::move(name), std::move(source), std::move(ids));
  consumer(pipeline);
}

std::vector<ColumnId> Translator::wantedFrom(const PlanNode& node, const ColumnSet& wanted) {
  std::vector<ColumnId> ids = outputsOf(node);
  std::erase_if(ids, [&](ColumnId id) { return !wanted.contains(id); });
  return ids;
}

std::vector<ExprPtr> Translator::references(const std::vector<ColumnId>& ids) const {
  std::vector<ExprPtr> exprs;
  exprs.reserve(ids.size());
  for (const ColumnId id : ids) exprs.push_back(columns.reference(id));
  return exprs;
}

std::vector<Assignment> Translator::unchanged(const std::vector<ColumnId>& ids) const {
  std::vector<Assignment> assignments;
  assignments.reserve(ids.size());
  for (const ColumnId id : ids) assignments.push_back({id, columns.reference(id)});
  return assignments;
}

void Translator::noteMemory(const PlanNode& node, size_t bytes) const {
  if (pipelines.profile != nullptr) pipelines.profile->operators[&node].bytes += bytes;
}

void addHashStep(Pipeline& pipeline, ColumnId hash, std::vector<ExprPtr> keys) {
  pipeline.addStep("hash", Pipeline::Rows::Same,
                   [hash, keys = std::move(keys)](Emitter& emitter, const auto& next) {
                     Ir& ir = emitter.ir;
                     emitter.bind(hash,
                                  SqlValue{TypeKind::BigInt, ir.boolean(false),
                                           hashKeys(ir, canonical(ir, emitter.emitAll(keys)))});
                     next();
                   });
}

std::vector<Type> typesOf(const std::vector<ExprPtr>& exprs) {
  std::vector<Type> types;
  types.reserve(exprs.size());
  for (const ExprPtr& expr : exprs) types.push_back(expr->type);
  return types;
}

}  // namespace hqlc

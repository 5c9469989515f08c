#pragma once

#include "analyzer/optimizer/optimizer.h"
#include "analyzer/optimizer/support/plan_tools.h"

namespace hqlc {

/// A shared plan, and the places in plans where it is read.
struct SharedUse {
  std::shared_ptr<SharedPlan> source;
  std::vector<PlanPtr*> readers;
};

/// The statement that is being optimised. Rewrites keep every column that something reads under
/// its id, so a plan can be rewritten without knowing what lies above it.
class Workspace : public OptimizerContext {
 public:
  /// Throws if hqlc.optimizer.disable names something that is not among `rewrites`.
  Workspace(std::vector<Query>& queries, const OptimizerContext& context,
            const std::vector<std::string_view>& rewrites);

  bool isEnabled(std::string_view rewrite) const;
  /// Each comes before those that it reads.
  std::vector<SharedUse> sharedPlans() const;
  /// The queries' plans and then the shared ones, each before those that it reads.
  void forEachRoot(const std::function<void(PlanPtr&)>& visit) const;
  /// Every node of every plan, inputs first.
  void forEachNode(const std::function<void(PlanPtr&)>& visit) const;
  /// A built-in function that needs no constant arguments.
  FunctionPtr builtin(std::string_view name, std::vector<Type> types = {}) const;

  std::vector<Query>& queries;
  /// Column statistics cost I/O, so they are read only when a choice rests on them.
  bool readsStatistics = false;

 private:
  std::vector<std::string> disabled_;
};

}  // namespace hqlc

#include "analyzer/optimizer/workspace.h"

#include <algorithm>

#include "common/diagnostic.h"
#include "common/strings.h"

namespace hqlc {
namespace {

constexpr std::string_view kDisableSetting = "hqlc.optimizer.disable";
constexpr std::string_view kEveryRewrite = "all";

/// Lists each shared plan after those that it reads.
class SharedPlanFinder {
 public:
  void search(PlanPtr& node) {
    for (PlanPtr& input : node->inputs) search(input);
    const auto* ref = node->as<SharedRef>();
    if (!ref) return;
    if (!positions_.contains(ref->source.get())) {
      search(ref->source->plan);
      positions_[ref->source.get()] = uses.size();
      uses.push_back({ref->source});
    }
    uses[positions_[ref->source.get()]].readers.push_back(&node);
  }

  std::vector<SharedUse> uses;

 private:
  std::unordered_map<const SharedPlan*, size_t> positions_;
};

}  // namespace

Workspace::Workspace(std::vector<Query>& queries, const OptimizerContext& context,
                     const std::vector<std::string_view>& rewrites)
    : OptimizerContext(context), queries(queries) {
  for (const std::string_view piece : split(session.settings.text(kDisableSetting), ',')) {
    const std::string name = toLower(trim(piece));
    if (name.empty()) continue;
    if (name != kEveryRewrite && std::count(rewrites.begin(), rewrites.end(), name) == 0) {
      reject(0, "{} names no rewrite '{}'; there are: {}, {}", kDisableSetting, name,
             join({rewrites.begin(), rewrites.end()}, ", "), kEveryRewrite);
    }
    disabled_.push_back(name);
  }
}

bool Workspace::isEnabled(std::string_view rewrite) const {
  return std::none_of(disabled_.begin(), disabled_.end(), [&](const std::string& name) {
    return name == rewrite || name == kEveryRewrite;
  });
}

std::vector<SharedUse> Workspace::sharedPlans() const {
  SharedPlanFinder finder;
  for (Query& query : queries) finder.search(query.plan);
  std::reverse(finder.uses.begin(), finder.uses.end());
  return std::move(finder.uses);
}

void Workspace::forEachRoot(const std::function<void(PlanPtr&)>& visit) const {
  const std::vector<SharedUse> shared = sharedPlans();
  for (Query& query : queries) visit(query.plan);
  for (const SharedUse& use : shared) visit(use.source->plan);
}

void Workspace::forEachNode(const std::function<void(PlanPtr&)>& visit) const {
  forEachRoot([&](PlanPtr& root) { hqlc::forEachNode(root, visit); });
}

FunctionPtr Workspace::builtin(std::string_view name, std::vector<Type> types) const {
  const auto noConstant = [](size_t) { return std::optional<Value>(); };
  return resolveFunction(*findFunction(name), {name, std::move(types), noConstant, session});
}

}  // namespace hqlc

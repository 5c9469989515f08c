#include "analyzer/optimizer/optimizer.h"

#include "analyzer/optimizer/lowering/lowering.h"

namespace hqlc {

void optimize(std::vector<Query>& queries, const OptimizerContext& context) {
  Workspace workspace(queries, context, {});
  joinSubqueries(workspace);
  lowerSetOperations(workspace);
  lowerGroupingSets(workspace);
  decorrelate(workspace);
  lowerDistinctCalls(workspace);
  extractJoinKeys(workspace);
}

}  // namespace hqlc

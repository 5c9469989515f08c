// The signatures of window functions. The window operator computes them, by their WindowKind.
#include "functions/coercion.h"
#include "functions/framework/arguments.h"
#include "functions/framework/definitions.h"
#include "functions/framework/kernels.h"

namespace hqlc::functions {
namespace {

BoundFunction bindWindow(WindowKind kind, std::vector<Type> parameters, Type result) {
  BoundFunction function = seeingNulls(bindSignature(std::move(parameters), std::move(result)));
  function.window = kind;
  return function;
}

template <WindowKind kKind, TypeKind kResult>
BoundFunction resolveRanking(const CallSite& call) {
  requireCount(call, 0);
  return bindWindow(kKind, {}, kResult);
}

BoundFunction resolveNtile(const CallSite& call) {
  requireCount(call, 1);
  if (constantInteger(call, 0) <= 0) reject(0, "ntile needs a positive number of buckets");
  return bindWindow(WindowKind::Ntile, {TypeKind::Int}, TypeKind::Int);
}

template <WindowKind kKind>
BoundFunction resolveNeighbour(const CallSite& call) {
  requireCount(call, 1, 3);
  std::vector<Type> parameters = {call.types[0], TypeKind::Int, call.types[0]};
  parameters.resize(call.types.size());
  if (parameters.size() > 1 && constantInteger(call, 1) < 0)
    reject(0, "the offset of '{}' cannot be negative", call.name);
  if (parameters.size() > 2 && !isCastable(call.types[2], call.types[0]))
    rejectArgument(call, 2, call.types[0].toString());
  return bindWindow(kKind, std::move(parameters), call.types[0]);
}

template <WindowKind kKind>
BoundFunction resolveFrameEnd(const CallSite& call) {
  requireCount(call, 1, 2);
  if (call.types.size() == 2) constantAs(call, 1, requireKind(call, 1, TypeKind::Boolean));
  return bindWindow(kKind, call.types, call.types[0]);
}

constexpr FunctionDef kFunctions[] = {
    window(resolveRanking<WindowKind::RowNumber, TypeKind::Int>, "row_number()",
           "The row's place in its partition, from 1.",
           {"SELECT row_number() OVER (ORDER BY x) AS n FROM (SELECT explode(array(5, 5, 7)) AS x) "
            "t ORDER BY n",
            "1\n2\n3"}),
    window(resolveRanking<WindowKind::Rank, TypeKind::Int>, "rank()",
           "The place of the row's first peer, so ties leave gaps.",
           {"SELECT rank() OVER (ORDER BY x) AS n FROM (SELECT explode(array(5, 5, 7)) AS x) t "
            "ORDER BY n",
            "1\n1\n3"}),
    window(resolveRanking<WindowKind::DenseRank, TypeKind::Int>, "dense_rank()",
           "The rank, without gaps.",
           {"SELECT dense_rank() OVER (ORDER BY x) AS n FROM (SELECT explode(array(5, 5, 7)) AS x) "
            "t ORDER BY n",
            "1\n1\n2"}),
    window(resolveRanking<WindowKind::PercentRank, TypeKind::Double>, "percent_rank()",
           "The rank, scaled from 0 to 1.",
           {"SELECT percent_rank() OVER (ORDER BY x) AS n FROM (SELECT explode(array(5, 6, 7)) AS "
            "x) t ORDER BY n",
            "0.0\n0.5\n1.0"}),
    window(resolveRanking<WindowKind::CumeDist, TypeKind::Double>, "cume_dist()",
           "The share of rows up to the row's last peer.",
           {"SELECT cume_dist() OVER (ORDER BY x) AS n FROM (SELECT explode(array(5, 7)) AS x) t "
            "ORDER BY n",
            "0.5\n1.0"}),
    window(resolveNtile, "ntile(n)", "Which of n even buckets holds the row, from 1.",
           {"SELECT ntile(2) OVER (ORDER BY x) AS n FROM (SELECT explode(array(5, 6, 7)) AS x) t "
            "ORDER BY n",
            "1\n1\n2"}),
    window(
        resolveNeighbour<WindowKind::Lag>, "lag(x [, offset [, default]])",
        "The value some rows earlier.",
        {"SELECT x, lag(x) OVER (ORDER BY x) FROM (SELECT explode(array(5, 7)) AS x) t ORDER BY x",
         "5\tNULL\n7\t5"}),
    window(resolveNeighbour<WindowKind::Lead>, "lead(x [, offset [, default]])",
           "The value some rows later.",
           {"SELECT x, lead(x, 1, 0) OVER (ORDER BY x) FROM (SELECT explode(array(5, 7)) AS x) t "
            "ORDER BY x",
            "5\t7\n7\t0"}),
    window(resolveFrameEnd<WindowKind::FirstValue>, "first_value(x [, skip_nulls])",
           "The value in the frame's first row.",
           {"SELECT first_value(x) OVER (ORDER BY x) FROM (SELECT explode(array(5, 7)) AS x) t",
            "5\n5"}),
    window(
        resolveFrameEnd<WindowKind::LastValue>, "last_value(x [, skip_nulls])",
        "The value in the frame's last row; with ORDER BY the frame ends at the row's last peer.",
        {"SELECT last_value(x) OVER (ORDER BY x) AS n FROM (SELECT explode(array(5, 7)) AS x) t "
         "ORDER BY n",
         "5\n7"}),
};

}  // namespace

extern const FunctionTable kWindowFunctions = kFunctions;

}  // namespace hqlc::functions

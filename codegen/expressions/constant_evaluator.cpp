#include "codegen/execution.h"
#include "codegen/expressions/emitter.h"
#include "codegen/pipeline/routine.h"

namespace hqlc {
namespace {

/// Defines no operation of its own. A function written in C++ is called as generated code would
/// call it. Anything else is emitted: LLVM folds most of that as it is built, and the rest is run.
class EmittingEvaluator : public ConstantEvaluator {
 public:
  Value evaluate(const ExprPtr& constant) override {
    if (constant->kind == ExprKind::Literal) return constant->value;
    if (const FunctionPtr function = kernelOf(*constant))
      return call(*function, constant->arguments);

    // CASE and COALESCE must not evaluate the branches that they do not take.
    Expr shallow = *constant;
    if (shallow.kind != ExprKind::Case && shallow.kind != ExprKind::Coalesce) {
      for (ExprPtr& argument : shallow.arguments) argument = makeLiteral(evaluate(argument));
    }
    const ExprPtr expr = makeExpr(std::move(shallow));
    constexpr int kFoldsPerContext = 4096;  // LLVM frees constants only with their context.
    if (folds_++ % kFoldsPerContext == 0) scratch_ = std::make_unique<Ir>("fold");
    const std::optional<Value> folded = foldedValue(*scratch_, Emitter(*scratch_).emit(expr));
    return folded ? *folded : run(expr);
  }

 private:
  static FunctionPtr kernelOf(const Expr& expr) {
    if (expr.kind == ExprKind::Call && expr.function->intrinsic == Intrinsic::None)
      return expr.function;
    // Even a widening cast goes to its kernel, so that a plain literal never starts LLVM.
    const bool converts = expr.kind == ExprKind::Cast && expr.arguments[0]->type != expr.type;
    return converts ? castFunction(expr.arguments[0]->type, expr.type) : nullptr;
  }

  Value call(const BoundFunction& function, const std::vector<ExprPtr>& arguments) {
    std::vector<Value> values;
    std::vector<Datum> datums;
    for (const ExprPtr& argument : arguments) {
      datums.push_back(values.emplace_back(evaluate(argument)).datum());
      if (function.propagatesNull && datums.back().isNull) return Value(function.result);
    }
    const std::unique_ptr<ScalarKernel> kernel = function.makeScalar();
    Arena arena;
    Datum result;
    kernel->entry(kernel.get(), datums.data(), &result, &arena);
    return {function.result, result};
  }

  static Value run(const ExprPtr& expr) {
    Ir ir("constant");
    storeDatum(ir, Emitter(ir).emit(expr), ir.firstArgument());
    Invoker invoker;
    invoker.use(compileRoutine(ir, ir.word(0), Tier::Fast));
    Datum result;
    invoker(&result, 0);
    return {expr->type, result};
  }

  std::unique_ptr<Ir> scratch_;
  size_t folds_ = 0;
};

}  // namespace

std::unique_ptr<ConstantEvaluator> makeConstantEvaluator() {
  return std::make_unique<EmittingEvaluator>();
}

}  // namespace hqlc

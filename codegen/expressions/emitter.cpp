#include "codegen/expressions/emitter.h"

#include <algorithm>

#include "codegen/expressions/arithmetic.h"
#include "codegen/expressions/comparison.h"
#include "common/diagnostic.h"
#include "runtime/exec/day_memo.h"

namespace hqlc {
namespace {

/// Whether evaluating it costs less than a branch that the processor guesses wrong.
bool isCheap(const Expr& expr) {
  return !anyExpr(expr, [](const Expr& each) {
    constexpr size_t kManyTerms = 16;
    return each.arguments.size() > kManyTerms ||
           (each.kind == ExprKind::Call && each.function->intrinsic == Intrinsic::None) ||
           (each.kind == ExprKind::Cast && !isWidening(each.arguments[0]->type, each.type));
  });
}

/// For each term, whether it and those after it take longer than a branch that is guessed wrong.
std::vector<bool> restIsLong(const std::vector<ExprPtr>& terms) {
  constexpr size_t kManyNodes = 24;
  std::vector<bool> isLong(terms.size());
  size_t nodes = 0;
  for (size_t index = terms.size(); index-- > 0;)
    isLong[index] = anyExpr(*terms[index], [&](const Expr&) { return ++nodes > kManyNodes; });
  return isLong;
}

bool dependsOnlyOnDay(const Expr& call) {
  const std::vector<ExprPtr>& arguments = call.arguments;
  const auto isLiteral = [](const ExprPtr& each) { return each->kind == ExprKind::Literal; };
  return call.function->deterministic && call.function->propagatesNull && !arguments.empty() &&
         arguments[0]->type.is(TypeKind::Date) &&
         std::all_of(arguments.begin() + 1, arguments.end(), isLiteral);
}

FunctionPtr byDay(BoundFunction function) {
  function.makeScalar = [make = std::move(function.makeScalar),
                         givesBytes = function.result.physical() == Physical::Bytes] {
    return rememberingDays(make(), givesBytes);
  };
  return std::make_shared<const BoundFunction>(std::move(function));
}

/// The running value of a chain of ANDs or ORs.
struct Verdict {
  /// A term was FALSE in an AND, or TRUE in an OR.
  IrValue decided;
  IrValue sawNull;

  Verdict with(Ir& ir, const SqlValue& term, bool isAnd) const {
    const IrValue decides =
        ir.both(ir.negate(term.isNull), isAnd ? ir.negate(term.data) : term.data);
    return {ir.either(decided, decides), ir.either(sawNull, term.isNull)};
  }
  SqlValue result(Ir& ir, bool isAnd) const {
    return booleanValue(ir.both(sawNull, ir.negate(decided)), isAnd ? ir.negate(decided) : decided);
  }
};

}  // namespace

void Emitter::bind(ColumnId column, const SqlValue& value) {
  bind(column, [value](const Type&) { return value; });
}

void Emitter::alias(ColumnId column, ColumnId source) {
  bind(column, [this, source](const Type& type) { return emit(makeColumn(source, type)); });
}

IrValue Emitter::address(ColumnId column) {
  return ir.cast(LLVMIntToPtr, emit(addressColumn(column)).data, ir.ptr);
}

SqlValue Emitter::emit(const ExprPtr& expr) {
  const std::vector<ExprPtr>& arguments = expr->arguments;
  switch (expr->kind) {
    case ExprKind::Literal: return constantValue(ir, expr->value);
    case ExprKind::Column: {
      const auto found = columns_.find(expr->column);
      if (found == columns_.end())
        fail("internal error: column #{} is not in its plan", static_cast<uint32_t>(expr->column));
      return found->second(expr->type);
    }
    case ExprKind::Call: return emitCall(*expr);
    case ExprKind::Cast: return emitCast(*expr);
    case ExprKind::And: return emitLogic(arguments, true);
    case ExprKind::Or: return emitLogic(arguments, false);
    case ExprKind::Not: {
      const SqlValue input = emit(arguments[0]);
      return booleanValue(input.isNull, ir.negate(input.data));
    }
    case ExprKind::IsNull: return booleanValue(ir.boolean(false), emit(arguments[0]).isNull);
    case ExprKind::Compare: {
      const std::vector<SqlValue> sides = emitAll(arguments);
      return compareSql(ir, expr->compare, sides[0], sides[1]);
    }
    case ExprKind::InList: return emitInList(*expr);
    case ExprKind::Case: return emitCase(*expr);
    case ExprKind::Coalesce: return emitCoalesce(*expr);
    default: fail("internal error: a subquery or unknown expression was left in the plan");
  }
}

std::vector<SqlValue> Emitter::emitAll(const std::vector<ExprPtr>& exprs) {
  std::vector<SqlValue> values;
  values.reserve(exprs.size());
  for (const ExprPtr& expr : exprs) values.push_back(emit(expr));
  return values;
}

void Emitter::require(const ExprPtr& predicate, IrBlock otherwise) {
  for (const ExprPtr& term : conjunctsOf(predicate))
    ir.jumpIf(ir.negate(isTrue(ir, emit(term))), otherwise);
}

SqlValue Emitter::emitCall(const Expr& call) {
  const std::vector<SqlValue> arguments = emitAll(call.arguments);
  if (call.function->intrinsic == Intrinsic::None)
    return callKernel(&call, dependsOnlyOnDay(call) ? byDay(*call.function) : call.function,
                      arguments);
  return emitArithmetic(ir, call.function->intrinsic, arguments, call.type);
}

SqlValue Emitter::emitCast(const Expr& cast) {
  const SqlValue input = emit(cast.arguments[0]);
  if (isWidening(input.type, cast.type)) return emitWidening(ir, input, cast.type);
  return callKernel(&cast, castFunction(input.type, cast.type), {input});
}

SqlValue Emitter::callKernel(const void* site, const FunctionPtr& function,
                             const std::vector<SqlValue>& arguments) {
  IrValue skips = ir.boolean(false);
  if (function->propagatesNull) {
    for (const SqlValue& argument : arguments) skips = ir.either(skips, argument.isNull);
  }
  return unlessNull(ir, skips, function->result, [&] {
    const auto kernelOf = [site, function](Frame& frame) {
      std::unique_ptr<ScalarKernel>& kernel = frame.kernels[site];
      if (!kernel) kernel = function->makeScalar();
      return kernel.get();
    };
    // The result, then the arguments.
    const IrValue datums = ir.local((arguments.size() + 1) * sizeof(Datum));
    for (size_t index = 0; index < arguments.size(); ++index) {
      SqlValue argument = arguments[index];
      if (function->propagatesNull) argument.isNull = ir.boolean(false);
      storeDatum(ir, argument, ir.offset(datums, (index + 1) * sizeof(Datum)));
    }
    const IrValue entry = ir.slot(
        [kernelOf](Frame& frame) { return reinterpret_cast<const void*>(kernelOf(frame)->entry); });
    ir.callPointer(nullptr, entry,
                   {ir.slot(kernelOf), ir.offset(datums, sizeof(Datum)), datums, ir.arena()});
    return loadDatum(ir, function->result, datums);
  });
}

SqlValue Emitter::emitLogic(const std::vector<ExprPtr>& terms, bool isAnd) {
  Verdict verdict{ir.boolean(false), ir.boolean(false)};
  Confluence end(ir);
  const std::vector<bool> isLong = restIsLong(terms);
  for (size_t index = 0; index < terms.size() && !end.isDecided(); ++index) {
    if (isLong[index] || !isCheap(*terms[index])) {
      end.leaveIf(verdict.decided,
                  [&] { return booleanValue(ir.boolean(false), ir.boolean(!isAnd)).parts(); });
      verdict.decided = ir.boolean(false);
    }
    if (!end.isDecided()) verdict = verdict.with(ir, emit(terms[index]), isAnd);
  }
  return SqlValue::fromParts(TypeKind::Boolean,
                             end.finish([&] { return verdict.result(ir, isAnd).parts(); }));
}

SqlValue Emitter::emitInList(const Expr& list) {
  constexpr size_t kMostComparisons = 10;
  const SqlValue value = emit(list.arguments[0]);
  Verdict verdict{ir.boolean(false), ir.boolean(false)};
  std::vector<Value> constants;
  for (size_t index = 1; index < list.arguments.size(); ++index) {
    const ExprPtr& item = list.arguments[index];
    if (item->kind == ExprKind::Literal && list.arguments.size() > kMostComparisons + 1) {
      constants.push_back(item->value);
    } else {
      verdict = verdict.with(ir, compareSql(ir, CompareOp::Equal, value, emit(item)), false);
    }
  }
  if (!constants.empty()) verdict = verdict.with(ir, isAmong(ir, value, constants), false);
  return verdict.result(ir, false);
}

SqlValue Emitter::emitCase(const Expr& expr) {
  const std::vector<ExprPtr>& arguments = expr.arguments;
  Confluence end(ir);
  for (size_t index = 0; index + 1 < arguments.size() && !end.isDecided(); index += 2) {
    end.leaveIf(isTrue(ir, emit(arguments[index])),
                [&] { return emit(arguments[index + 1]).parts(); });
  }
  return SqlValue::fromParts(expr.type, end.finish([&] { return emit(arguments.back()).parts(); }));
}

SqlValue Emitter::emitCoalesce(const Expr& expr) {
  Confluence end(ir);
  for (size_t index = 0; index + 1 < expr.arguments.size() && !end.isDecided(); ++index) {
    SqlValue candidate = emit(expr.arguments[index]);
    const IrValue isPresent = ir.negate(std::exchange(candidate.isNull, ir.boolean(false)));
    end.leaveIf(isPresent, [&] { return candidate.parts(); });
  }
  return SqlValue::fromParts(expr.type,
                             end.finish([&] { return emit(expr.arguments.back()).parts(); }));
}

}  // namespace hqlc

#include "codegen/expressions/arithmetic.h"

#include <algorithm>

#include "common/values/decimal.h"

namespace hqlc {
namespace {

int digitsOf(const Type& type) {
  switch (type.kind()) {
    case TypeKind::TinyInt: return 3;
    case TypeKind::SmallInt: return 5;
    case TypeKind::Int: return 10;
    case TypeKind::BigInt: return 19;
    default: return type.precision();
  }
}

/// TINYINT and SMALLINT are held in 32 bits, but wrap at their own width.
IrValue wrap(Ir& ir, IrValue value, const Type& type) {
  if (!type.is(TypeKind::TinyInt) && !type.is(TypeKind::SmallInt)) return value;
  const IrValue spare = ir.integer(ir.i32, type.is(TypeKind::TinyInt) ? 24 : 16);
  return ir.binary(LLVMAShr, ir.binary(LLVMShl, value, spare), spare);
}

IrValue scaleUp(Ir& ir, IrValue unscaled, int digits) {
  return digits == 0 ? unscaled
                     : ir.mul(unscaled, ir.integer(LLVMTypeOf(unscaled), powerOfTen(digits)));
}

/// Multiplies `operands[0]` by `operands[1]` in place, and tells whether that overflowed.
int64_t multiplyWide(Int128* operands) {
  __int128 product = 0;
  const bool overflowed = __builtin_mul_overflow(operands[0], operands[1], &product);
  operands[0] = product;
  return overflowed ? 1 : 0;
}

/// The product of two 128-bit numbers, and whether it overflowed. Most fit 64 bits each.
std::pair<IrValue, IrValue> checkedProduct(Ir& ir, IrValue a, IrValue b) {
  const auto narrowed = [&](IrValue wide) { return ir.resize(ir.resize(wide, ir.i64), ir.i128); };
  Confluence paths(ir);
  paths.leaveIf(ir.both(ir.equal(narrowed(a), a), ir.equal(narrowed(b), b)),
                [&] { return std::vector{ir.mul(narrowed(a), narrowed(b)), ir.boolean(false)}; });
  const std::vector<IrValue> result = paths.finish([&] {
    const IrValue operands = ir.local(2 * sizeof(Int128));
    ir.store(a, operands);
    ir.store(b, operands, sizeof(Int128));
    const IrValue overflowed = ir.isNonZero(ir.call(multiplyWide, {operands}));
    const IrValue product = ir.load(ir.i128, operands);
    return std::vector{product,
                       ir.either(overflowed, exceedsPrecision(ir, product, Type::kMaxPrecision))};
  });
  return {result[0], result[1]};
}

SqlValue multiplyDecimals(Ir& ir, const SqlValue& a, const SqlValue& b, const Type& type) {
  const IrType held = registerType(ir, type);
  const IrValue anyNull = ir.either(a.isNull, b.isNull);
  if (digitsOf(a.type) + digitsOf(b.type) <= type.precision()) {
    return {type, anyNull, ir.mul(ir.resize(a.data, held), ir.resize(b.data, held))};
  }
  auto [product, overflowed] =
      checkedProduct(ir, ir.resize(a.data, ir.i128), ir.resize(b.data, ir.i128));
  if (type.precision() < Type::kMaxPrecision) {
    overflowed = ir.either(overflowed, exceedsPrecision(ir, product, type.precision()));
  }
  return {type, ir.either(anyNull, overflowed), ir.resize(product, held)};
}

SqlValue addDecimals(Ir& ir, const SqlValue& a, const SqlValue& b, bool subtracts,
                     const Type& type) {
  const auto digits = [&](const SqlValue& term) {
    return digitsOf(term.type) + type.scale() - term.type.scale();
  };
  const bool alwaysFits = std::max(digits(a), digits(b)) < type.precision();
  const IrType held = alwaysFits ? registerType(ir, type) : ir.i128;
  IrValue isNull = ir.either(a.isNull, b.isNull);
  const auto aligned = [&](const SqlValue& term) {
    const IrValue unscaled = ir.resize(term.data, held);
    const int shift = type.scale() - term.type.scale();
    if (digits(term) <= Type::kMaxPrecision) return scaleUp(ir, unscaled, shift);
    const auto [product, overflowed] =
        checkedProduct(ir, unscaled, ir.integer(ir.i128, powerOfTen(shift)));
    isNull = ir.either(isNull, overflowed);
    return product;
  };
  const IrValue x = aligned(a);
  const IrValue y = subtracts ? ir.sub(Ir::zero(held), aligned(b)) : aligned(b);
  const IrValue sum = ir.add(x, y);
  // A sum of two 38-digit numbers that wraps around lands beyond 38 digits too.
  if (!alwaysFits) isNull = ir.either(isNull, exceedsPrecision(ir, sum, type.precision()));
  return {type, isNull, ir.resize(sum, registerType(ir, type))};
}

SqlValue divide(Ir& ir, const SqlValue& a, const SqlValue& b, bool wantsRemainder,
                const Type& type) {
  const IrType held = registerType(ir, type);
  const IrValue anyNull = ir.either(a.isNull, b.isNull);
  if (type.isFloating()) {
    const IrValue byZero = ir.compare(LLVMRealOEQ, b.data, Ir::zero(held));
    return {type, ir.either(anyNull, byZero), ir.binary(LLVMFDiv, a.data, b.data)};
  }
  // The processor traps on the least integer over -1, which Java wraps.
  const IrValue byZero = ir.isZero(b.data);
  const IrValue byMinusOne = ir.equal(b.data, ir.integer(held, -1));
  const IrValue divisor = ir.select(ir.either(byZero, byMinusOne), ir.integer(held, 1), b.data);
  IrValue result = ir.binary(wantsRemainder ? LLVMSRem : LLVMSDiv, a.data, divisor);
  if (!wantsRemainder) result = ir.select(byMinusOne, ir.sub(Ir::zero(held), a.data), result);
  return {type, ir.either(anyNull, byZero), wrap(ir, result, type)};
}

LLVMOpcode opcodeOf(Intrinsic op, bool isFloating) {
  switch (op) {
    case Intrinsic::Add: return isFloating ? LLVMFAdd : LLVMAdd;
    case Intrinsic::Subtract: return isFloating ? LLVMFSub : LLVMSub;
    case Intrinsic::Multiply: return isFloating ? LLVMFMul : LLVMMul;
    case Intrinsic::BitAnd: return LLVMAnd;
    case Intrinsic::BitOr: return LLVMOr;
    default: return LLVMXor;
  }
}

}  // namespace

SqlValue emitArithmetic(Ir& ir, Intrinsic op, const std::vector<SqlValue>& operands,
                        const Type& result) {
  const SqlValue& a = operands.front();
  const SqlValue& b = operands.back();
  const IrType held = registerType(ir, result);
  if (op == Intrinsic::BitNot) return {result, a.isNull, ir.negate(a.data)};
  if (op == Intrinsic::Negate) {
    return {result, a.isNull,
            result.isFloating() ? ir.binary(LLVMFSub, LLVMConstReal(held, -0.0), a.data)
                                : wrap(ir, ir.sub(Ir::zero(held), a.data), result)};
  }
  if (op == Intrinsic::Divide || op == Intrinsic::Remainder)
    return divide(ir, a, b, op == Intrinsic::Remainder, result);
  if (result.is(TypeKind::Decimal)) {
    return op == Intrinsic::Multiply ? multiplyDecimals(ir, a, b, result)
                                     : addDecimals(ir, a, b, op == Intrinsic::Subtract, result);
  }
  return {result, ir.either(a.isNull, b.isNull),
          wrap(ir, ir.binary(opcodeOf(op, result.isFloating()), a.data, b.data), result)};
}

bool isWidening(const Type& from, const Type& to) {
  if (from == to || from.is(TypeKind::Null)) return true;
  if (from.isText()) return to.is(TypeKind::String);
  if (to.is(TypeKind::Decimal)) {
    return (from.isInteger() || from.is(TypeKind::Decimal)) && from.scale() <= to.scale() &&
           digitsOf(from) - from.scale() <= to.precision() - to.scale();
  }
  return (from.isInteger() || from.isFloating()) && to.isNumeric() && from.kind() < to.kind();
}

SqlValue emitWidening(Ir& ir, const SqlValue& value, const Type& to) {
  if (value.type.is(TypeKind::Null)) return nullValue(ir, to);
  SqlValue result = value;
  result.type = to;
  if (value.type == to || value.isBytes()) return result;
  const IrType held = registerType(ir, to);
  result.data = to.isFloating()
                    ? ir.cast(value.type.isFloating() ? LLVMFPExt : LLVMSIToFP, value.data, held)
                    : scaleUp(ir, ir.resize(value.data, held), to.scale() - value.type.scale());
  return result;
}

IrValue exceedsPrecision(Ir& ir, IrValue unscaled, int precision) {
  const IrValue largest = ir.integer(LLVMTypeOf(unscaled), powerOfTen(precision) - 1);
  return ir.compare(LLVMIntUGT, ir.add(unscaled, largest), ir.add(largest, largest));
}

IrValue sumWrapped(Ir& ir, IrValue a, IrValue b, IrValue sum) {
  return ir.compare(LLVMIntSLT, ir.bitAnd(ir.bitXor(a, sum), ir.bitXor(b, sum)),
                    Ir::zero(LLVMTypeOf(sum)));
}

}  // namespace hqlc

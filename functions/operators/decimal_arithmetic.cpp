#include "functions/operators/decimal_arithmetic.h"

#include <algorithm>

#include "functions/framework/kernels.h"

namespace hqlc::functions {
namespace {

/// Holds 76 digits. Dividing it is slow, so every operation tries 128 bits first.
using Wide = _BitInt(256);

constexpr int kMax = Type::kMaxPrecision;

Wide widePowerOfTen(int exponent) {
  return Wide{powerOfTen(exponent / 2)} * powerOfTen(exponent - exponent / 2);
}

Datum ifFits(Int128 unscaled, int precision) {
  return fitsPrecision(unscaled, precision) ? integerDatum(unscaled) : Datum();
}

[[gnu::noinline]] Datum divideWide(Wide dividend, Wide divisor, int precision) {
  const Wide bottom = divisor < 0 ? -divisor : divisor;
  const Wide quotient = ((dividend < 0 ? -dividend : dividend) + (bottom >> 1)) / bottom;
  if (quotient >= powerOfTen(precision)) return {};
  return integerDatum(static_cast<Int128>((dividend < 0) != (divisor < 0) ? -quotient : quotient));
}

[[gnu::noinline]] Wide remainderWide(Wide dividend, Wide divisor) { return dividend % divisor; }

/// Whether `value * 10^shift` leaves room for an addition.
bool shiftsWithin128(Int128 value, int shift) {
  return shift < kMax && fitsPrecision(value, kMax - 1 - shift);
}

/// Past 38 digits the fraction gives way, but keeps six digits.
Type boundedDecimal(int wholeDigits, int scale) {
  if (wholeDigits + scale <= kMax) return Type::decimal(std::max(wholeDigits + scale, 1), scale);
  return Type::decimal(kMax, std::max(kMax - wholeDigits, std::min(scale, 6)));
}

Type resultType(Arithmetic operation, const Type& left, const Type& right) {
  const int leftWhole = left.precision() - left.scale();
  const int rightWhole = right.precision() - right.scale();
  const int scale = std::max(left.scale(), right.scale());
  switch (operation) {
    case Arithmetic::Multiply:
      return boundedDecimal(leftWhole + rightWhole + 1, left.scale() + right.scale());
    case Arithmetic::Divide:
      return boundedDecimal(leftWhole + right.scale(),
                            std::max(6, left.scale() + right.precision() + 1));
    case Arithmetic::Remainder: return boundedDecimal(std::min(leftWhole, rightWhole), scale);
    case Arithmetic::PositiveRemainder:
      return Type::decimal(std::min(kMax, std::max(leftWhole, rightWhole) + scale), scale);
    default: return boundedDecimal(std::max(leftWhole, rightWhole) + 1, scale);
  }
}

struct Shape {
  Physical leftPhysical;
  Physical rightPhysical;
  int leftScale;
  int rightScale;
  int precision;
  int scale;

  int commonScale() const { return std::max(leftScale, rightScale); }
  int leftShift() const { return commonScale() - leftScale; }
  int rightShift() const { return commonScale() - rightScale; }
  bool alignsWithin128(Int128 left, Int128 right) const {
    return shiftsWithin128(left, leftShift()) && shiftsWithin128(right, rightShift());
  }
};

Datum add(Int128 left, Int128 right, const Shape& shape) {
  const int dropped = shape.commonScale() - shape.scale;
  if (shape.alignsWithin128(left, right)) {
    const Int128 sum =
        left * powerOfTen(shape.leftShift()) + right * powerOfTen(shape.rightShift());
    return ifFits(divideHalfUp(sum, powerOfTen(dropped)), shape.precision);
  }
  return divideWide(
      Wide{left} * powerOfTen(shape.leftShift()) + Wide{right} * powerOfTen(shape.rightShift()),
      powerOfTen(dropped), shape.precision);
}

Datum subtract(Int128 left, Int128 right, const Shape& shape) { return add(left, -right, shape); }

Datum multiply(Int128 left, Int128 right, const Shape& shape) {
  const int dropped = shape.leftScale + shape.rightScale - shape.scale;
  UInt128 product = 0;
  if (dropped <= kMax && !__builtin_mul_overflow(magnitudeOf(left), magnitudeOf(right), &product) &&
      product >> 127 == 0) {
    return ifFits(divideHalfUp(left * right, powerOfTen(dropped)), shape.precision);
  }
  return divideWide(Wide{left} * right, widePowerOfTen(dropped), shape.precision);
}

Datum divide(Int128 left, Int128 right, const Shape& shape) {
  return divideDecimals(left, right, shape.scale - shape.leftScale + shape.rightScale,
                        shape.precision);
}

template <bool kPositive>
Datum remainder(Int128 left, Int128 right, const Shape& shape) {
  if (right == 0) return {};
  if (shape.alignsWithin128(left, right)) {
    const Int128 top = left * powerOfTen(shape.leftShift());
    const Int128 bottom = right * powerOfTen(shape.rightShift());
    const Int128 rest = top % bottom;
    return ifFits(kPositive ? (rest + bottom) % bottom : rest, shape.precision);
  }
  const Wide bottom = Wide{right} * powerOfTen(shape.rightShift());
  const Wide rest = remainderWide(Wide{left} * powerOfTen(shape.leftShift()), bottom);
  return divideWide(kPositive ? remainderWide(rest + bottom, bottom) : rest, 1, shape.precision);
}

template <auto Operation>
BoundFunction bindKernel(const Type& left, const Type& right, const Type& result) {
  const Shape shape = {left.physical(), right.physical(),   left.scale(),
                       right.scale(),   result.precision(), result.scale()};
  return bindScalar({left, right}, result, [shape](const Datum* arguments) {
    return Operation(integerOf(arguments[0], shape.leftPhysical),
                     integerOf(arguments[1], shape.rightPhysical), shape);
  });
}

}  // namespace

Datum divideDecimals(Int128 dividend, Int128 divisor, int shift, int precision) {
  if (divisor == 0) return {};
  if (shiftsWithin128(dividend, shift))
    return ifFits(divideHalfUp(dividend * powerOfTen(shift), divisor), precision);
  if (dividend != 0 && countDigits(dividend) + shift > 2 * kMax) return {};
  return divideWide(dividend * widePowerOfTen(shift), divisor, precision);
}

DecimalAverage::DecimalAverage(const Type& input)
    : sum(Type::decimal(std::min(kMax, input.precision() + 10), input.scale())) {
  const int extra = std::min(4, kMax - input.precision());
  result = Type::decimal(input.precision() + extra, input.scale() + extra);
}

BoundFunction bindDecimalArithmetic(Arithmetic operation, const Type& left, const Type& right) {
  const Type result = resultType(operation, left, right);
  const auto exact = [&](Intrinsic intrinsic) {
    return bindIntrinsic(intrinsic, {left, right}, result);
  };
  const bool keepsScale = result.scale() == std::max(left.scale(), right.scale());
  switch (operation) {
    case Arithmetic::Add:
      return keepsScale ? exact(Intrinsic::Add) : bindKernel<add>(left, right, result);
    case Arithmetic::Subtract:
      return keepsScale ? exact(Intrinsic::Subtract) : bindKernel<subtract>(left, right, result);
    case Arithmetic::Multiply:
      return result.scale() == left.scale() + right.scale()
                 ? exact(Intrinsic::Multiply)
                 : bindKernel<multiply>(left, right, result);
    case Arithmetic::Divide: return bindKernel<divide>(left, right, result);
    case Arithmetic::Remainder: return bindKernel<remainder<false>>(left, right, result);
    default: return bindKernel<remainder<true>>(left, right, result);
  }
}

}  // namespace hqlc::functions

#pragma once

#include "codegen/expressions/sql_value.h"

namespace hqlc {

/// One of the scalar intrinsics.
SqlValue emitArithmetic(Ir& ir, Intrinsic op, const std::vector<SqlValue>& operands,
                        const Type& result);

/// Whether a cast only widens its input, and so is a few instructions rather than a call.
bool isWidening(const Type& from, const Type& to);
SqlValue emitWidening(Ir& ir, const SqlValue& value, const Type& to);

/// Whether an unscaled decimal has more digits than the precision.
IrValue exceedsPrecision(Ir& ir, IrValue unscaled, int precision);
/// Whether a signed sum wrapped around.
IrValue sumWrapped(Ir& ir, IrValue a, IrValue b, IrValue sum);

}  // namespace hqlc

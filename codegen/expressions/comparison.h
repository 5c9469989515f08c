#pragma once

#include "codegen/expressions/sql_value.h"

// Order, equality and hashing. As in Hive, NaN equals itself and is the greatest number.
namespace hqlc {

/// Whether a StringRef's second word is an address.
IrValue isLongString(Ir& ir, const SqlValue& text);

/// Of two values of one type, with SQL's NULL rules.
SqlValue compareSql(Ir& ir, CompareOp op, const SqlValue& a, const SqlValue& b);

/// Whether the value is among constants of its type, which are looked up as data.
SqlValue isAmong(Ir& ir, const SqlValue& value, const std::vector<Value>& constants);

/// As a row holds it.
SqlValue zeroIfNull(Ir& ir, const SqlValue& value);
/// The same value in the one form that all equal values have: one zero, one NaN, zeros under NULL.
SqlValue canonical(Ir& ir, const SqlValue& value);
std::vector<SqlValue> canonical(Ir& ir, std::vector<SqlValue> values);
/// Whether two canonical values are the same; NULL is the same as NULL.
IrValue sameKey(Ir& ir, const SqlValue& a, const SqlValue& b);
/// Of canonical values.
IrValue hashKeys(Ir& ir, const std::vector<SqlValue>& keys);
/// What `hashWord` does in the runtime.
IrValue mixWord(Ir& ir, IrValue word);

}  // namespace hqlc

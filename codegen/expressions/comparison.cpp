#include "codegen/expressions/comparison.h"

#include <cmath>

#include "runtime/exec/string_helpers.h"
#include "runtime/exec/value_set.h"
#include "runtime/rows/row_collector.h"

namespace hqlc {
namespace {

/// Looks at no bytes of a NULL.
IrValue equalStringRefs(Ir& ir, const SqlValue& a, const SqlValue& b) {
  const IrValue sameHead = ir.equal(a.data, b.data);
  Confluence result(ir);
  const SqlValue& known = LLVMIsConstant(a.data) != 0 ? a : b;
  IrValue needsBytes = ir.both(sameHead, isLongString(ir, known));
  if (Ir::known(needsBytes) != false)
    needsBytes = ir.both(needsBytes, ir.negate(ir.either(a.isNull, b.isNull)));
  result.leaveIf(needsBytes, [&] {
    return std::vector{ir.isNonZero(ir.call(equalLongStrings, {a.data, a.tail, b.tail}))};
  });
  return result.finish([&] { return std::vector{ir.both(sameHead, ir.equal(a.tail, b.tail))}; })[0];
}

IrValue isNan(Ir& ir, IrValue number) { return ir.compare(LLVMRealUNO, number, number); }

IrValue equalData(Ir& ir, const SqlValue& a, const SqlValue& b) {
  if (a.isBytes()) return equalStringRefs(ir, a, b);
  if (!a.type.isFloating()) return ir.equal(a.data, b.data);
  return ir.either(ir.compare(LLVMRealOEQ, a.data, b.data),
                   ir.both(isNan(ir, a.data), isNan(ir, b.data)));
}

IrValue lessData(Ir& ir, const SqlValue& a, const SqlValue& b) {
  if (a.type.isFloating())
    return ir.both(ir.negate(isNan(ir, a.data)), ir.compare(LLVMRealULT, a.data, b.data));
  if (!a.isBytes())
    return ir.compare(a.type.width() == 1 ? LLVMIntULT : LLVMIntSLT, a.data, b.data);
  const IrValue order =
      a.type.isNested()
          ? ir.call(compareNestedValues, {a.data, a.tail, b.data, b.tail,
                                          ir.slot([type = a.type](Frame&) { return &type; })})
          : ir.call(compareStrings, {a.data, a.tail, b.data, b.tail});
  return ir.compare(LLVMIntSLT, order, ir.word(0));
}

IrValue compareData(Ir& ir, CompareOp op, const SqlValue& a, const SqlValue& b) {
  switch (op) {
    case CompareOp::NotEqual: return ir.negate(equalData(ir, a, b));
    case CompareOp::Less: return lessData(ir, a, b);
    case CompareOp::LessEqual: return ir.negate(lessData(ir, b, a));
    case CompareOp::Greater: return lessData(ir, b, a);
    case CompareOp::GreaterEqual: return ir.negate(lessData(ir, a, b));
    default: return equalData(ir, a, b);
  }
}

/// The one or two 64-bit words that hold the value.
std::vector<IrValue> wordsOf(Ir& ir, const SqlValue& value) {
  switch (value.type.physical()) {
    case Physical::Bytes: return {value.data, value.tail};
    case Physical::Int128:
      return {ir.resize(value.data, ir.i64), ir.resize(ir.shiftRight(value.data, 64), ir.i64)};
    case Physical::Float: return {ir.zeroExtend(ir.cast(LLVMBitCast, value.data, ir.i32), ir.i64)};
    case Physical::Double: return {ir.cast(LLVMBitCast, value.data, ir.i64)};
    default: return {ir.zeroExtend(value.data, ir.i64)};
  }
}

}  // namespace

IrValue isLongString(Ir& ir, const SqlValue& text) {
  return ir.compare(LLVMIntUGT, ir.resize(text.data, ir.i32),
                    ir.integer(ir.i32, StringRef::kInline));
}

SqlValue compareSql(Ir& ir, CompareOp op, const SqlValue& a, const SqlValue& b) {
  const IrValue anyNull = ir.either(a.isNull, b.isNull);
  const auto compare = [&] { return booleanValue(ir.boolean(false), compareData(ir, op, a, b)); };
  const bool onlyEquates =
      op == CompareOp::Equal || op == CompareOp::NotEqual || op == CompareOp::NullSafeEqual;
  const IrValue holds =
      (a.isBytes() && !onlyEquates ? unlessNull(ir, anyNull, TypeKind::Boolean, compare)
                                   : compare())
          .data;
  if (op != CompareOp::NullSafeEqual) return booleanValue(anyNull, holds);
  return booleanValue(ir.boolean(false), ir.select(anyNull, ir.both(a.isNull, b.isNull), holds));
}

SqlValue isAmong(Ir& ir, const SqlValue& value, const std::vector<Value>& constants) {
  const auto set = std::make_shared<const ValueSet>(value.type, constants);
  std::vector<IrValue> arguments = wordsOf(ir, canonical(ir, value));
  arguments.resize(2, ir.word(0));
  arguments.push_back(ir.slot([set](Frame&) { return set.get(); }));
  const IrValue found = ir.isNonZero(ir.call(ValueSet::contains, arguments));
  return booleanValue(
      ir.either(value.isNull, ir.both(ir.boolean(set->hasNull()), ir.negate(found))), found);
}

SqlValue zeroIfNull(Ir& ir, const SqlValue& value) {
  SqlValue blank = nullValue(ir, value.type);
  blank.isNull = value.isNull;
  return selectValue(ir, value.isNull, blank, value);
}

SqlValue canonical(Ir& ir, const SqlValue& value) {
  SqlValue result = value;
  if (value.type.isFloating()) {
    const IrType type = LLVMTypeOf(value.data);
    result.data = ir.select(isNan(ir, value.data), LLVMConstReal(type, NAN),
                            ir.binary(LLVMFAdd, value.data, Ir::zero(type)));
  }
  return zeroIfNull(ir, result);
}

std::vector<SqlValue> canonical(Ir& ir, std::vector<SqlValue> values) {
  for (SqlValue& value : values) value = canonical(ir, value);
  return values;
}

IrValue sameKey(Ir& ir, const SqlValue& a, const SqlValue& b) {
  const IrValue same = ir.equal(a.isNull, b.isNull);
  // Under a canonical NULL lies an empty string.
  const auto asValue = [&](const SqlValue& key) {
    return SqlValue{key.type, ir.boolean(false), key.data, key.tail};
  };
  if (!a.type.isFloating()) return ir.both(same, equalData(ir, asValue(a), asValue(b)));
  return ir.both(same, ir.equal(wordsOf(ir, a)[0], wordsOf(ir, b)[0]));
}

IrValue mixWord(Ir& ir, IrValue word) {
  const IrValue product = ir.mul(word, ir.word(kHashMultiplier));
  return ir.bitXor(product, ir.shiftRight(product, 32));
}

IrValue hashKeys(Ir& ir, const std::vector<SqlValue>& keys) {
  IrValue hash = nullptr;
  for (const SqlValue& key : keys) {
    std::vector<IrValue> words = wordsOf(ir, key);
    if (key.isBytes()) {
      Confluence rest(ir);
      rest.leaveIf(isLongString(ir, key),
                   [&] { return std::vector{ir.call(hashLongString, {key.data, key.tail})}; });
      words[1] = rest.finish([&] { return std::vector{key.tail}; })[0];
    }
    // Two words are mixed side by side, which halves the chain of multiplications.
    if (words.size() == 2) words[0] = ir.add(words[0], mixWord(ir, words[1]));
    // NULL must not collide with zero: grouping sets make keys that differ in nothing else.
    const IrValue word = ir.select(key.isNull, ir.word(kHashMultiplier), words[0]);
    hash = mixWord(ir, hash == nullptr ? word : ir.bitXor(hash, word));
  }
  if (hash == nullptr) return ir.word(0);
  // A product's middle bits ignore its factor's top bits, which is where doubles and text differ.
  return keys.back().type.width() == 4 && !keys.back().type.isFloating() ? hash : mixWord(ir, hash);
}

}  // namespace hqlc

#include "codegen/operators/first_rows.h"

#include <algorithm>

#include "codegen/expressions/comparison.h"
#include "codegen/operators/hash_grouping.h"
#include "runtime/exec/group_table.h"

namespace hqlc {
namespace {

IrValue sortsBefore(Ir& ir, const SqlValue& a, const SqlValue& b, SortOrder order) {
  const CompareOp op = order.descending ? CompareOp::Greater : CompareOp::Less;
  const IrValue byNull = order.nullsFirst ? ir.both(a.isNull, ir.negate(b.isNull))
                                          : ir.both(b.isNull, ir.negate(a.isNull));
  return ir.either(byNull, isTrue(ir, compareSql(ir, op, a, b)));
}

/// After the keys come the ORDER BY values and the other wanted columns of the best row so far. The
/// trailer is the room for their long strings, which is null until there has been a row.
class FirstRowStates final : public GroupStates {
 public:
  FirstRowStates(const Window& window, std::vector<Type> types, const std::vector<ExprPtr>& carried)
      : window_(window), first_(types.size()) {
    for (const SortKey& key : window.orderBy) values_.push_back(key.expr);
    for (const ExprPtr& column : carried) {
      const auto isSame = [&](const ExprPtr& each) { return sameExpr(*each, *column); };
      if (std::none_of(values_.begin(), values_.end(), isSame)) values_.push_back(column);
    }
    for (const ExprPtr& value : values_) types.push_back(value->type);
    layout_ = RowLayout(std::move(types), GroupTable::kHeaderBytes, sizeof(char*));
  }

  const RowLayout& layout() const override { return layout_; }
  bool isEmpty() const override { return values_.empty(); }
  bool canMerge() const override { return true; }

  void emitInitialize(Ir& ir, IrValue row) const override {
    ir.store(Ir::zero(ir.ptr), row, layout_.trailerOffset());
  }

  void emitUpdate(Emitter& emitter, IrValue row, const ArenaAddress& arena) const override {
    Ir& ir = emitter.ir;
    const std::vector<SqlValue> values = emitter.emitAll(values_);
    Confluence wins(ir);
    wins.leaveIf(ir.isZero(ir.load(ir.ptr, row, layout_.trailerOffset())),
                 [&] { return std::vector{ir.boolean(true)}; });
    ir.when(wins.finish([&] { return std::vector{beats(ir, values, row)}; })[0], [&] {
      store(ir, values, row);
      ir.call(keepStringsInRoom, {row, ir.address(&layout_), ir.word(first_), arena()});
    });
  }

  /// The other row's strings last as long as this row does.
  void emitMerge(Ir& ir, IrValue row, IrValue other, const ArenaAddress&) const override {
    const std::vector<SqlValue> values = load(ir, other, values_.size());
    ir.when(beats(ir, values, row), [&] { store(ir, values, row); });
  }

  void bindResults(Emitter& emitter, IrValue row) const override {
    Ir& ir = emitter.ir;
    for (size_t index = 0; index < values_.size(); ++index) {
      if (values_[index]->kind != ExprKind::Column) continue;
      emitter.bind(values_[index]->column, [this, &ir, index, row](const Type&) {
        return loadField(ir, layout_, first_ + index, row);
      });
    }
    for (const WindowCall& call : window_.calls)
      emitter.bind(call.id, constantValue(ir, Value(call.function->result, integerDatum(1))));
  }

 private:
  std::vector<SqlValue> load(Ir& ir, IrValue row, size_t count) const {
    std::vector<SqlValue> values;
    for (size_t index = 0; index < count; ++index)
      values.push_back(loadField(ir, layout_, first_ + index, row));
    return values;
  }

  void store(Ir& ir, const std::vector<SqlValue>& values, IrValue row) const {
    for (size_t index = 0; index < values.size(); ++index)
      storeField(ir, layout_, first_ + index, row, zeroIfNull(ir, values[index]));
  }

  /// On a tie the earlier row stays.
  IrValue beats(Ir& ir, const std::vector<SqlValue>& values, IrValue row) const {
    const std::vector<SqlValue> best = load(ir, row, window_.orderBy.size());
    Confluence verdict(ir);
    for (size_t index = 0; index + 1 < best.size(); ++index) {
      const IrValue ties =
          compareSql(ir, CompareOp::NullSafeEqual, values[index], best[index]).data;
      verdict.leaveIf(ir.negate(ties), [&] {
        return std::vector{
            sortsBefore(ir, values[index], best[index], window_.orderBy[index].order)};
      });
    }
    return verdict.finish([&] {
      if (best.empty()) return std::vector{ir.boolean(false)};
      return std::vector{
          sortsBefore(ir, values[best.size() - 1], best.back(), window_.orderBy.back().order)};
    })[0];
  }

  const Window& window_;
  /// The layout's column for the first of the values.
  size_t first_;
  std::vector<ExprPtr> values_;
  RowLayout layout_;
};

}  // namespace

bool keepsOnlyFirstRows(const Window& window) {
  const auto numbersRows = [](const WindowCall& call) {
    return call.function->window == WindowKind::RowNumber;
  };
  // Equal nested values may differ in their bytes, as zeros of either sign do.
  const auto isNested = [](const ExprPtr& key) { return key->type.isNested(); };
  return window.rowsPerPartition == 1U && !window.partitionBy.empty() &&
         std::all_of(window.calls.begin(), window.calls.end(), numbersRows) &&
         std::none_of(window.partitionBy.begin(), window.partitionBy.end(), isNested) &&
         std::none_of(window.orderBy.begin(), window.orderBy.end(),
                      [&](const SortKey& key) { return isNested(key.expr); });
}

void groupFirstRows(const Window& window, const Translation& at) {
  std::vector<ColumnId> carried = at.passedColumns();
  Grouping grouping;
  for (const ExprPtr& key : window.partitionBy) {
    // A key loses the sign of a zero, so it cannot stand in for a floating-point column.
    const bool standsIn = key->kind == ExprKind::Column && !key->type.isFloating();
    if (standsIn) std::erase(carried, key->column);
    grouping.keys.push_back(
        {standsIn ? key->column : at.translator.columns.add("key", key->type), key});
  }
  const FirstRowStates states(window, typesOf(window.partitionBy),
                              at.translator.references(carried));
  groupByHash(grouping, states, at);
}

}  // namespace hqlc

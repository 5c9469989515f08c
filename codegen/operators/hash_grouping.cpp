#include "codegen/operators/hash_grouping.h"

#include <cstddef>

#include "codegen/expressions/comparison.h"
#include "codegen/operators/partitioned_input.h"
#include "codegen/operators/stored_keys.h"
#include "runtime/exec/clustered_groups.h"
#include "runtime/exec/code_combiner.h"
#include "runtime/exec/finished_groups.h"
#include "runtime/exec/string_helpers.h"

namespace hqlc {
namespace {

/// With more groups than this expected, a table is likely to outgrow the cache.
constexpr double kManyGroups = 50'000;

class HashGrouping {
 public:
  HashGrouping(const Grouping& grouping, const GroupStates& states, const Translation& at)
      : grouping_(grouping),
        at_(at),
        translator_(at.translator),
        keys_(keyExprs(grouping)),
        states_(states),
        layout_(states.layout()) {}

  void run() {
    if (!states_.canMerge() && !keys_.empty()) return runByPartition();
    codes_ = requestKeyCodes(translator_, *at_.node.inputs[0], keys_);
    const bool hasManyGroups =
        at_.node.estimatedRows > kManyGroups || translator_.pipelines.isAlwaysParallel;
    finishesEarly_ = hasManyGroups && grouping_.groupsOfEmptyInput.empty() &&
                     arrivesPartitioned(at_.node, at_.demand, keys_);
    if (!finishesEarly_ && !keys_.empty() && at_.node.estimatedRows > kManyGroups)
      return runWithPrefetch();
    at_.produceInput(0, [&](Pipeline& pipeline) {
      if (!states_.canMerge()) pipeline.makeSerial();
      pipeline.addStep("aggregate", Pipeline::Rows::Fewer, groupingStep(keys_, true));
      endGrouping(pipeline);
    });
    finish();
  }

 private:
  GroupTable& tableOf(size_t worker) {
    using enum GroupTable::Evicts;
    return tables_.of(worker, layout_, translator_.spill,
                      !states_.canMerge() ? Never
                      : finishesEarly_    ? ForMemory
                                          : ForCache);
  }

  void endGrouping(Pipeline& pipeline) {
    if (!finishesEarly_) return pipeline.run();
    const ColumnId address = translator_.columns.add("group", TypeKind::BigInt);
    pipeline.addRelay("complete groups", {},
                      makeClusterFinisher(layout_, clusteredKey_, tablesByWorker()), {address});
    finishGroups(pipeline, address);
  }

  std::function<GroupTable&(size_t)> tablesByWorker() {
    return [this](size_t worker) -> GroupTable& { return tableOf(worker); };
  }
  IrValue tableArena(Ir& ir) {
    return ir.slot([this](Frame& frame) { return &tableOf(frame.worker).arena(); });
  }

  Step groupingStep(std::vector<ExprPtr> keys, bool updates, ExprPtr hash = nullptr) {
    return [this, keys, updates, hash](Emitter& emitter, const auto&) {
      const auto lookUp = [&] {
        const std::vector<SqlValue> values = canonical(emitter.ir, emitter.emitAll(keys));
        return findOrInsert(emitter.ir, values,
                            hash ? emitter.emit(hash).data : hashKeys(emitter.ir, values));
      };
      const IrValue row = codes_ && updates ? findByCodes(emitter, lookUp) : lookUp();
      if (updates) states_.emitUpdate(emitter, row, [&] { return tableArena(emitter.ir); });
    };
  }

  IrValue tableIndex(Ir& ir) {
    return ir.slot([this](Frame& frame) { return &tableOf(frame.worker).index(); });
  }

  /// Takes the shortcut that an earlier row with the same codes left, or else leaves one.
  IrValue findByCodes(Emitter& emitter, const std::function<IrValue()>& lookUp) {
    using Shortcut = GroupTable::Shortcut;
    Ir& ir = emitter.ir;
    const IrValue codes = emitter.emit(translator_.columns.reference(*codes_)).data;
    const IrValue shortcut =
        ir.element(ir.slot([this](Frame& frame) { return tableOf(frame.worker).shortcuts(); }),
                   ir.bitAnd(codes, ir.word(CodeCombiner::kSlots - 1)), sizeof(Shortcut));
    const auto withEpoch = [&, index = tableIndex(ir)](IrValue word) {
      return ir.bitXor(word, ir.load(ir.i64, index, offsetof(GroupTable::Index, epoch)));
    };
    const IrValue known = withEpoch(ir.load(ir.i64, shortcut, offsetof(Shortcut, row)));
    const IrValue fits =
        ir.both(ir.equal(codes, ir.load(ir.i64, shortcut, offsetof(Shortcut, combination))),
                ir.isZero(ir.shiftRight(known, GroupTable::kAddressBits)));
    Confluence found(ir);
    found.leaveIf(fits, [&] { return std::vector{ir.cast(LLVMIntToPtr, known, ir.ptr)}; });
    return found.finish([&] {
      const IrValue row = lookUp();
      // Without its top bit, CodeCombiner::kNone matches no later row.
      ir.store(ir.bitAnd(codes, ir.word(INT64_MAX)), shortcut, offsetof(Shortcut, combination));
      ir.store(withEpoch(ir.cast(LLVMPtrToInt, row, ir.i64)), shortcut, offsetof(Shortcut, row));
      return std::vector{row};
    })[0];
  }

  IrValue findOrInsert(Ir& ir, const std::vector<SqlValue>& keys, IrValue hash) {
    const IrValue index = tableIndex(ir);

    const IrBlock miss = ir.newBlock("miss");
    const IrBlock found = ir.newBlock("found");
    IrValue existing = nullptr;
    if (keys.empty()) {
      existing = ir.load(ir.ptr, index, offsetof(GroupTable::Index, first));
      ir.jumpIf(ir.isZero(existing), miss);
    } else {
      existing = probe(ir, index, hash, keys, miss);
    }
    const IrBlock hit = ir.currentBlock();
    ir.jump(found);

    ir.enter(miss);
    const IrValue row =
        ir.call(GroupTable::insert,
                {ir.slot([this](Frame& frame) { return &tableOf(frame.worker); }), hash});
    for (size_t column = 0; column < keys.size(); ++column) storeKey(ir, row, column, keys[column]);
    states_.emitInitialize(ir, row);
    const IrBlock inserted = ir.currentBlock();
    ir.jump(found);
    ir.enter(found);
    return ir.phi({existing, row}, {hit, inserted});
  }

  IrValue probe(Ir& ir, IrValue index, IrValue hash, const std::vector<SqlValue>& keys,
                IrBlock miss) const {
    const IrValue entries = ir.load(ir.ptr, index, offsetof(GroupTable::Index, entries));
    const IrValue mask = ir.load(ir.i64, index, offsetof(GroupTable::Index, mask));
    const IrValue cursor = ir.variable(hash);
    const IrBlock look = ir.newBlock("look");
    ir.jump(look);
    ir.enter(look);
    const IrValue position = ir.load(ir.i64, cursor);
    ir.store(ir.add(position, ir.word(1)), cursor);
    const IrValue entry = ir.load(ir.i64, ir.element(entries, ir.bitAnd(position, mask), 8));
    ir.jumpIf(ir.isZero(entry), miss);
    ir.jumpIf(ir.isNonZero(ir.shiftRight(ir.bitXor(entry, hash), GroupTable::kAddressBits)), look);
    const IrValue row =
        ir.cast(LLVMIntToPtr, ir.bitAnd(entry, ir.word(GroupTable::kAddressMask)), ir.ptr);
    for (size_t column = 0; column < keys.size(); ++column) {
      ir.jumpIf(ir.negate(sameKey(ir, keys[column], loadField(ir, layout_, column, row))), look);
    }
    return row;
  }

  void storeKey(Ir& ir, IrValue row, size_t column, SqlValue key) {
    if (key.isBytes()) {
      Confluence copy(ir);
      copy.leaveIf(isLongString(ir, key), [&] {
        return std::vector{ir.call(copyLongString, {key.data, key.tail, tableArena(ir)})};
      });
      key.tail = copy.finish([&] { return std::vector{key.tail}; })[0];
    }
    storeField(ir, layout_, column, row, key);
  }

  void addGroupsOfEmptyInput() {
    std::vector<ColumnId> ids;
    for (const Assignment& key : grouping_.keys) ids.push_back(key.id);
    const auto rows =
        keys_.empty() ? std::vector<std::vector<ExprPtr>>(1) : grouping_.groupsOfEmptyInput;
    if (rows.empty() || translator_.isDescribing()) return;
    translator_.start("values", evaluatedRows(translator_, ids, rows), ids,
                      [&](Pipeline& pipeline) {
                        pipeline.addStep("aggregate", Pipeline::Rows::Fewer,
                                         groupingStep(translator_.references(ids), false));
                        pipeline.run();
                      });
  }

  void finish() {
    const auto tablesInUse = [&] {
      std::vector<GroupTable*> tables = tables_.all();
      std::erase_if(tables, [](const GroupTable* table) {
        return table->groups().empty() && !table->hasEvicted();
      });
      return tables;
    };
    if (tablesInUse().empty()) addGroupsOfEmptyInput();
    for (const GroupTable* table : tablesInUse()) translator_.noteMemory(at_.node, table->bytes());

    const ColumnId kept = translator_.columns.add("kept", TypeKind::BigInt);
    const ColumnId merged = translator_.columns.add("merged", TypeKind::BigInt);
    PerWorker<Arena> arenas;
    StageSpec merge{.name = "merge", .inputs = {kept, merged}};
    if (!states_.isEmpty() && states_.canMerge()) {
      merge.steps.emplace_back([&](Emitter& emitter, const auto&) {
        states_.emitMerge(emitter.ir, emitter.address(kept), emitter.address(merged), [&] {
          return emitter.ir.slot([&](Frame& frame) { return &arenas.of(frame.worker); });
        });
      });
    }
    const auto merger = makeStage(std::move(merge), translator_.pipelines.compile);
    emitGroups(mergedGroups(tablesInUse(), layout_, keys_.size(), *merger, translator_.spill));
  }

  /// The input as it crosses a cut: the keys' hash, the wanted columns, then any computed keys.
  struct HashedInput {
    std::vector<ColumnId> columns;
    std::vector<ExprPtr> exprs;
    std::vector<ExprPtr> keys;
    /// A key is evaluated once, so that even a random one agrees with its hash.
    std::vector<Assignment> computedKeys;

    void compute(Pipeline& pipeline) const {
      pipeline.project(computedKeys);
      addHashStep(pipeline, columns[0], keys);
    }
  };

  HashedInput hashedInput() {
    HashedInput input{.columns = {translator_.columns.add("hash", TypeKind::BigInt)},
                      .keys = keys_};
    for (const ColumnId id :
         Translator::wantedFrom(*at_.node.inputs[0], demandOn(at_.node, 0, at_.demand).columns)) {
      input.columns.push_back(id);
    }
    if (codes_) input.columns.push_back(*codes_);
    for (ExprPtr& key : input.keys) {
      if (key->kind == ExprKind::Column) continue;
      input.computedKeys.push_back(
          {input.columns.emplace_back(translator_.columns.add("key", key->type)), key});
      key = translator_.columns.reference(input.columns.back());
    }
    input.exprs = translator_.references(input.columns);
    return input;
  }

  void runWithPrefetch() {
    clusteredKey_ = findClusteredKey(translator_, *at_.node.inputs[0], keys_);
    finishesEarly_ = clusteredKey_.has_value();
    const HashedInput input = hashedInput();
    at_.produceInput(0, [&](Pipeline& pipeline) {
      input.compute(pipeline);
      pipeline.addRelay("prefetch", input.exprs, makeGroupPrefetcher(tablesByWorker()),
                        input.columns);
      pipeline.addStep("aggregate", Pipeline::Rows::Fewer,
                       groupingStep(input.keys, true, input.exprs[0]));
      endGrouping(pipeline);
    });
    finish();
  }

  void runByPartition() {
    const HashedInput input = hashedInput();
    RowCollector parts(RowLayout(typesOf(input.exprs)), translator_.spill,
                       partitionsFor(at_.node.inputs[0]->estimatedRows));
    at_.produceInput(0, [&](Pipeline& pipeline) {
      pipeline.keepOrder();
      input.compute(pipeline);
      pipeline.run("partition", input.exprs, parts);
    });
    if (parts.rowCount() == 0 && !translator_.isDescribing()) return finish();
    translator_.noteMemory(at_.node, parts.bytes());
    const auto update = makeStage({.name = "aggregate",
                                   .inputs = input.columns,
                                   .steps = {groupingStep(input.keys, true, input.exprs[0])}},
                                  translator_.pipelines.compile);
    emitGroups(groupsByPartition(parts, *update, tablesByWorker(), translator_.spill));
  }

  void emitGroups(std::unique_ptr<BatchSource> groups) {
    const ColumnId address = translator_.columns.add("group", TypeKind::BigInt);
    translator_.start("read groups", std::move(groups), {address},
                      [&](Pipeline& pipeline) { finishGroups(pipeline, address); });
  }

  void finishGroups(Pipeline& pipeline, ColumnId address) {
    pipeline.addStep("finish", Pipeline::Rows::Same, [&](Emitter& emitter, const auto& next) {
      const IrValue row = emitter.address(address);
      for (size_t column = 0; column < keys_.size(); ++column) {
        emitter.bind(grouping_.keys[column].id, [&, column, row](const Type&) {
          return loadField(emitter.ir, layout_, column, row);
        });
      }
      states_.bindResults(emitter, row);
      next();
    });
    at_.consumer(pipeline);
  }

  const Grouping& grouping_;
  const Translation& at_;
  Translator& translator_;
  std::vector<ExprPtr> keys_;
  const GroupStates& states_;
  const RowLayout& layout_;
  PerWorker<GroupTable> tables_;
  /// The combined dictionary codes behind the keys, if the scan gives them.
  std::optional<ColumnId> codes_;
  /// Whether groups go on at the end of their morsel: all, or those inside its range of a key.
  bool finishesEarly_ = false;
  std::optional<size_t> clusteredKey_;
};

}  // namespace

std::vector<ExprPtr> keyExprs(const Grouping& grouping) {
  std::vector<ExprPtr> keys;
  for (const Assignment& key : grouping.keys) keys.push_back(key.expr);
  return keys;
}

void groupByHash(const Grouping& grouping, const GroupStates& states, const Translation& at) {
  HashGrouping(grouping, states, at).run();
}

}  // namespace hqlc

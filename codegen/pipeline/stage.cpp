#include "codegen/pipeline/stage.h"

#include <algorithm>

namespace hqlc {
namespace {

void bindInputs(Emitter& emitter, const std::vector<ColumnId>& inputs,
                const BatchLoop::ColumnReader& read, IrValue row) {
  for (size_t index = 0; index < inputs.size(); ++index) {
    emitter.bind(inputs[index],
                 [&read, index, row](const Type& type) { return read(index, type, row); });
  }
}

class Stage : public Relay {
 public:
  Stage(StageSpec spec, CompileContext& context) : spec_(std::move(spec)) {
    std::unordered_map<ColumnId, size_t> positions;
    for (size_t index = 0; index < spec_.inputs.size(); ++index)
      positions[spec_.inputs[index]] = index;
    for (size_t index = 0; index < spec_.outputs.size(); ++index) {
      const Expr& output = *spec_.outputs[index];
      const auto alias = spec_.aliases.find(output.column);
      const auto input =
          positions.find(alias != spec_.aliases.end() ? alias->second : output.column);
      if (output.kind == ExprKind::Column && input != positions.end() && !spec_.drops &&
          !spec_.repeats) {
        passed_.emplace_back(index, input->second);
      } else {
        computed_.push_back(index);
      }
    }
    if (spec_.steps.empty() && computed_.empty()) return;
    loop_.emplace(spec_.name, spec_.inputs.size(), context,
                  [this](Ir& ir, const BatchLoop::ColumnReader& read) { return emit(ir, read); });
  }

  void consume(size_t worker, size_t morsel, const Batch& batch) override {
    Local& local = locals_.of(worker, *this, worker);
    local.morsel = morsel;
    for (const auto& [output, input] : passed_) local.batch.columns[output] = batch.columns[input];
    const int64_t rows = loop_ ? loop_->run(worker, batch, batch.rows) : batch.rows;
    if (rows != 0 && next != nullptr) flush(&local, rows);
  }

 private:
  struct Local {
    Local(Stage& stage, size_t worker) : stage(stage), worker(worker) {
      batch.columns.resize(stage.spec_.outputs.size());
      for (const size_t output : stage.computed_) {
        batch.columns[output] =
            buffers.emplace_back(stage.spec_.outputs[output]->type.width()).vector();
      }
    }

    Stage& stage;
    size_t worker;
    size_t morsel = 0;
    std::vector<VectorBuffer> buffers;
    Batch batch;
  };

  static void flush(Local* local, int64_t rows) {
    local->batch.rows = static_cast<uint32_t>(rows);
    local->stage.next->consume(local->worker, local->morsel, local->batch);
  }

  Local& localOf(const Frame& frame) { return locals_.of(frame.worker, *this, frame.worker); }

  IrValue emit(Ir& ir, const BatchLoop::ColumnReader& read) {
    const bool countsRows = spec_.drops || spec_.repeats;
    const IrValue written = ir.variable(ir.word(0));
    ir.repeat(ir.secondArgument(), [&](IrValue row) {
      Emitter emitter(ir);
      bindInputs(emitter, spec_.inputs, read, row);
      for (const auto& [column, source] : spec_.aliases) emitter.alias(column, source);
      emitSteps(emitter, 0, [&] {
        const IrValue position = countsRows ? ir.load(ir.i64, written) : row;
        for (size_t index = 0; index < computed_.size(); ++index)
          writeOutput(emitter, index, position);
        if (countsRows) countRow(ir, written, position);
      });
    });
    return countsRows ? ir.load(ir.i64, written) : ir.secondArgument();
  }

  void emitSteps(Emitter& emitter, size_t index, const std::function<void()>& last) const {
    if (index == spec_.steps.size()) return last();
    spec_.steps[index](emitter, [&] { emitSteps(emitter, index + 1, last); });
  }

  void writeOutput(Emitter& emitter, size_t index, IrValue position) {
    Ir& ir = emitter.ir;
    const SqlValue value = emitter.emit(spec_.outputs[computed_[index]]);
    const IrValue cells =
        ir.slot([this, index](Frame& frame) { return localOf(frame).buffers[index].data<char>(); });
    storeCell(ir, value, ir.element(cells, position, value.type.width()));
    // The flags start as zeros, and a later version of the code never knows of fewer NULLs.
    if (Ir::known(value.isNull) == false) return;
    const IrValue nulls =
        ir.slot([this, index](Frame& frame) { return localOf(frame).buffers[index].nulls(); });
    storeFlag(ir, value.isNull, ir.element(nulls, position, 1));
  }

  void countRow(Ir& ir, IrValue written, IrValue position) {
    const IrValue count = ir.add(position, ir.word(1));
    ir.store(count, written);
    if (!spec_.repeats) return;
    ir.when(ir.equal(count, ir.word(kBatchRows)), [&] {
      ir.call(flush, {ir.slot([this](Frame& frame) { return &localOf(frame); }), count});
      ir.store(ir.word(0), written);
    });
  }

  StageSpec spec_;
  /// Outputs that are inputs as they stand, and the others.
  std::vector<std::pair<size_t, size_t>> passed_;
  std::vector<size_t> computed_;
  PerWorker<Local> locals_;
  std::optional<BatchLoop> loop_;
};

class CompiledTest : public RowTest {
 public:
  CompiledTest(ExprPtr predicate, std::vector<ColumnId> columns, CompileContext& context)
      : predicate_(std::move(predicate)),
        columns_(std::move(columns)),
        loop_("filter", columns_.size(), context,
              [this](Ir& ir, const BatchLoop::ColumnReader& read) { return emit(ir, read); }) {}

  uint32_t select(size_t worker, const Batch& columns, Selection rows, uint32_t* kept) override {
    lists_.of(worker) = {rows.rows, kept};
    return loop_.run(worker, columns, rows.count);
  }

 private:
  struct RowLists {
    const uint32_t* given;
    uint32_t* kept;
  };

  IrValue emit(Ir& ir, const BatchLoop::ColumnReader& read) {
    const IrValue lists = ir.slot([this](Frame& frame) { return &lists_.of(frame.worker); });
    const IrValue given = ir.load(ir.ptr, lists, offsetof(RowLists, given));
    const IrValue kept = ir.load(ir.ptr, lists, offsetof(RowLists, kept));
    const IrValue count = ir.variable(ir.word(0));
    ir.repeat(ir.secondArgument(), [&](IrValue index) {
      const IrValue row = ir.load(ir.i32, ir.element(given, index, 4));
      Emitter emitter(ir);
      bindInputs(emitter, columns_, read, ir.zeroExtend(row, ir.i64));
      const IrValue passes = isTrue(ir, emitter.emit(predicate_));
      // No branch: whether a row passes is hard to predict.
      const IrValue position = ir.load(ir.i64, count);
      ir.store(row, ir.element(kept, position, 4));
      ir.store(ir.add(position, ir.zeroExtend(passes, ir.i64)), count);
    });
    return ir.load(ir.i64, count);
  }

  ExprPtr predicate_;
  std::vector<ColumnId> columns_;
  PerWorker<RowLists> lists_;
  BatchLoop loop_;
};

}  // namespace

std::unique_ptr<Relay> makeStage(StageSpec spec, CompileContext& context) {
  return std::make_unique<Stage>(std::move(spec), context);
}

std::unique_ptr<RowTest> compileTest(const ExprPtr& predicate, std::vector<ColumnId> columns,
                                     CompileContext& context) {
  return std::make_unique<CompiledTest>(predicate, std::move(columns), context);
}

}  // namespace hqlc

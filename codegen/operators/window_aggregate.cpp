#include "codegen/operators/window_aggregate.h"

#include <cstddef>

#include "codegen/operators/aggregate_states.h"

namespace hqlc {
namespace {

/// Gives a window the generated code of sum, count, min, max and avg. For one thread.
class CompiledAggregate : public AggregateKernel {
 public:
  enum Action : uint8_t { Initialize, Update, Merge, Finish };
  /// What the generated function is given besides the action.
  struct Operands {
    char* state;
    /// The arguments, the other state or the result.
    const void* other;
    Arena* arena;
  };

  static std::shared_ptr<const Routine> build(const AggregateStates& states, Tier tier) {
    Ir ir("window");
    Emitter emitter(ir);
    const auto operand = [&](size_t offset) { return ir.load(ir.ptr, ir.firstArgument(), offset); };
    const IrValue state = operand(offsetof(Operands, state));
    const IrValue other = operand(offsetof(Operands, other));
    const auto arena = [&] { return operand(offsetof(Operands, arena)); };
    const std::vector<ExprPtr>& arguments = states.calls()[0].arguments;
    for (size_t index = 0; index < arguments.size(); ++index) {
      emitter.bind(arguments[index]->column, [&, index](const Type& type) {
        return loadDatum(ir, type, ir.offset(other, index * sizeof(Datum)));
      });
    }
    const auto on = [&](Action action, const std::function<void()>& body) {
      ir.when(ir.equal(ir.secondArgument(), ir.word(action)), body);
    };
    on(Initialize, [&] { states.emitInitialize(ir, state); });
    on(Update, [&] { states.emitUpdate(emitter, state, arena); });
    on(Merge, [&] { states.emitMerge(ir, state, other, arena); });
    on(Finish, [&] { storeDatum(ir, states.emitFinish(emitter, 0, state), other); });
    return compileRoutine(ir, ir.word(0), tier);
  }

  CompiledAggregate(std::shared_ptr<const AggregateStates> states,
                    std::shared_ptr<const Routine> routine)
      : states_(std::move(states)) {
    invoker_.use(std::move(routine));
  }

  size_t stateSize() const override { return states_->layout().width(); }
  bool isPlain() const override { return true; }
  void initialize(char* state) const override { run(Initialize, {state}); }
  void update(char* state, const Datum* arguments, Arena& arena) const override {
    arena_ = &arena;
    run(Update, {state, arguments, arena_});
  }
  /// The least and greatest strings are copied to the arena that the updates used.
  void merge(char* state, const char* other) const override { run(Merge, {state, other, arena_}); }
  Datum finish(char* state, Arena& /*arena*/) const override {
    Datum result;
    run(Finish, {state, &result});
    return result;
  }

 private:
  void run(Action action, const Operands& operands) const { invoker_(&operands, action); }

  std::shared_ptr<const AggregateStates> states_;
  mutable Invoker invoker_;
  mutable Arena* arena_ = nullptr;
};

}  // namespace

std::function<std::shared_ptr<const AggregateKernel>()> aggregateMaker(const WindowCall& call,
                                                                       Translator& translator,
                                                                       double rows) {
  if (call.function->intrinsic == Intrinsic::None)
    return [kernel = call.function->aggregate] { return kernel; };
  AggregateCall overDatums{call.id, call.function};
  for (const ExprPtr& argument : call.arguments) {
    overDatums.arguments.push_back(
        translator.columns.reference(translator.columns.add("argument", argument->type)));
  }
  const auto states =
      std::make_shared<const AggregateStates>(std::vector<Type>(), 0, std::vector{overDatums});
  const Tier tier = translator.pipelines.compile.tierFor(rows);
  return [states, routine = CompiledAggregate::build(*states, tier)] {
    return std::make_shared<const CompiledAggregate>(states, routine);
  };
}

}  // namespace hqlc

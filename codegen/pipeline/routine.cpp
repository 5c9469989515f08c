#include "codegen/pipeline/routine.h"

#include <algorithm>
#include <cstddef>

#include "common/stopwatch.h"

namespace hqlc {
namespace {

/// Optimising costs about as much as running this many rows unoptimised.
constexpr double kRowsThatRepayOptimizing = 800'000;
/// LLVM's optimiser takes more than linear time beyond this.
constexpr size_t kMostSlotsToOptimize = 2000;
constexpr size_t kMostBlocksToOptimize = 2000;

bool hasNull(const Vector& vector, uint32_t rows) {
  return vector.nulls != kNoNulls && std::memchr(vector.nulls, 1, rows) != nullptr;
}

}  // namespace

std::shared_ptr<const Routine> compileRoutine(Ir& ir, IrValue result, Tier tier) {
  LLVMModuleRef module = ir.finish(result);
  std::vector<SlotBinding> bindings = ir.takeBindings();
  const bool isHuge = bindings.size() > kMostSlotsToOptimize ||
                      LLVMCountBasicBlocks(LLVMGetFirstFunction(module)) > kMostBlocksToOptimize;
  return std::make_shared<const Routine>(compile(module, isHuge ? Tier::Fast : tier),
                                         std::move(bindings));
}

void Invoker::use(std::shared_ptr<const Routine> routine) {
  slots_.clear();
  for (const SlotBinding& binding : routine->bindings)
    slots_.push_back(const_cast<void*>(binding(frame)));
  routine_ = std::move(routine);
}

Tier CompileContext::tierFor(double rows) const {
  return forcedTier.value_or(rows > kRowsThatRepayOptimizing ? Tier::Optimized : Tier::Fast);
}

BatchLoop::BatchLoop(std::string name, size_t columns, CompileContext& context, Body body)
    : name_(std::move(name)),
      context_(context),
      body_(std::move(body)),
      mayBeNull_(columns),
      mayOptimize_(!context.forcedTier) {
  if (!context.describe) return;
  Ir ir(name_);
  std::vector<size_t> none;
  context.describe(ir.finish(emit(ir, std::vector<bool>(columns, true), none)));
}

IrValue BatchLoop::emit(Ir& ir, const std::vector<bool>& mayBeNull,
                        std::vector<size_t>& assumedNonNull) const {
  std::vector<std::pair<IrValue, IrValue>> arrays(mayBeNull.size());
  return body_(ir, [&](size_t column, const Type& type, IrValue row) {
    auto& [data, nulls] = arrays[column];
    if (data == nullptr) {
      const auto member = [&](size_t offset) {
        return ir.hoisted(
            [&] { return ir.load(ir.ptr, ir.firstArgument(), column * sizeof(Vector) + offset); });
      };
      data = member(offsetof(Vector, data));
      if (mayBeNull[column]) nulls = member(offsetof(Vector, nulls));
      if (!mayBeNull[column]) assumedNonNull.push_back(column);
    }
    const IrValue isNull =
        nulls != nullptr ? loadFlag(ir, ir.element(nulls, row, 1)) : ir.boolean(false);
    return loadCell(ir, type, ir.element(data, row, type.width()), isNull);
  });
}

std::shared_ptr<const BatchLoop::Version> BatchLoop::build(const std::vector<bool>& mayBeNull,
                                                           Tier tier) const {
  const Stopwatch stopwatch;
  auto version = std::make_shared<Version>(nullptr, tier);
  Ir ir(name_, tier == Tier::Optimized);
  version->routine = compileRoutine(ir, emit(ir, mayBeNull, version->assumedNonNull), tier);
  context_.nanoseconds += stopwatch.nanoseconds();
  return version;
}

int64_t BatchLoop::run(size_t worker, const Batch& batch, uint32_t count) {
  Local& local = locals_.of(worker, worker);
  if (mayOptimize_.load(std::memory_order_relaxed)) {
    if (isWorthOptimizing(rowsSeen_ += count) && latest_ != nullptr && mayOptimize_.exchange(false))
      optimize();
  }
  const auto breaksAssumption = [&](size_t column) {
    return hasNull(batch.columns[column], batch.rows);
  };
  if (!local.version || local.version.get() != latest_ ||
      std::any_of(local.version->assumedNonNull.begin(), local.version->assumedNonNull.end(),
                  breaksAssumption)) {
    refresh(local, batch);
  }
  local.invoker.frame.arena.reset();
  return local.invoker(batch.columns.data(), count);
}

void BatchLoop::refresh(Local& local, const Batch& batch) {
  const std::lock_guard lock(mutex_);
  for (size_t column = 0; column < mayBeNull_.size(); ++column) {
    if (hasNull(batch.columns[column], batch.rows)) mayBeNull_[column] = true;
  }
  const auto isWrong = [&](size_t column) -> bool { return mayBeNull_[column]; };
  if (!current_ ||
      std::any_of(current_->assumedNonNull.begin(), current_->assumedNonNull.end(), isWrong)) {
    // Data that has surprised once will again.
    if (current_) mayBeNull_.assign(mayBeNull_.size(), true);
    current_ =
        build(mayBeNull_, current_ ? current_->tier : context_.forcedTier.value_or(Tier::Fast));
    latest_ = current_.get();
  }
  local.version = current_;
  local.invoker.use(current_->routine);
}

bool BatchLoop::isWorthOptimizing(uint64_t rowsSeen) const {
  const auto seen = static_cast<double>(rowsSeen);
  // Progress is known only to a morsel, so a loop that keeps going for long counts too.
  constexpr double kShareStillToCome = 0.25;
  const double toCome = std::max(seen * kShareStillToCome, seen / context_.progress - seen);
  return context_.tierFor(toCome) == Tier::Optimized;
}

void BatchLoop::optimize() {
  std::unique_lock lock(mutex_);
  const std::vector<bool> mayBeNull = mayBeNull_;
  lock.unlock();
  std::shared_ptr<const Version> optimized = build(mayBeNull, Tier::Optimized);
  lock.lock();
  // If NULLs turned up meanwhile, `refresh` will notice and compile again at this tier.
  current_ = std::move(optimized);
  latest_ = current_.get();
}

}  // namespace hqlc

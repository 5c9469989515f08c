#pragma once

#include <atomic>
#include <mutex>

#include "codegen/expressions/emitter.h"
#include "codegen/jit/jit.h"
#include "runtime/rows/row_collector.h"

namespace hqlc {

/// Machine code, and what goes in its slots.
struct Routine {
  std::shared_ptr<const NativeCode> code;
  std::vector<SlotBinding> bindings;
};

std::shared_ptr<const Routine> compileRoutine(Ir& ir, IrValue result, Tier tier);

/// Calls routines on one worker.
class Invoker {
 public:
  explicit Invoker(size_t worker = 0) { frame.worker = worker; }

  void use(std::shared_ptr<const Routine> routine);
  const Routine* routine() const { return routine_.get(); }
  int64_t operator()(const void* first, int64_t second) {
    return routine_->code->entry(slots_.data(), first, second);
  }

  Frame frame;

 private:
  std::shared_ptr<const Routine> routine_;
  std::vector<void*> slots_;
};

/// What the routines of one statement share.
struct CompileContext {
  /// Set by hqlc.compile.tier; otherwise each routine chooses.
  std::optional<Tier> forcedTier;
  std::atomic<int64_t> nanoseconds = 0;
  /// How much of the running pipeline's source has been started, from 0 to 1.
  std::atomic<double> progress = 1;
  /// Set when plans are described instead of run; takes each routine that would be compiled.
  std::function<void(LLVMModuleRef)> describe;

  Tier tierFor(double rows) const;
};

/// A generated loop over batches, compiled when its first batch arrives and for the columns that
/// then have NULLs. It is compiled again if others turn out to, and optimised, while the other
/// workers carry on, once the rows that are still to come will repay that.
class BatchLoop {
 public:
  /// Fetches a column of the batch at a row.
  using ColumnReader = std::function<SqlValue(size_t column, const Type& type, IrValue row)>;
  /// Emits the function's body and gives its result. The second argument is the caller's count.
  using Body = std::function<IrValue(Ir&, const ColumnReader&)>;

  BatchLoop(std::string name, size_t columns, CompileContext& context, Body body);

  int64_t run(size_t worker, const Batch& batch, uint32_t count);

 private:
  struct Version {
    std::shared_ptr<const Routine> routine;
    Tier tier = Tier::Fast;
    /// The columns that the code reads and takes to have no NULL.
    std::vector<size_t> assumedNonNull;
  };
  struct Local {
    explicit Local(size_t worker) : invoker(worker) {}
    Invoker invoker;
    std::shared_ptr<const Version> version;
  };

  IrValue emit(Ir& ir, const std::vector<bool>& mayBeNull,
               std::vector<size_t>& assumedNonNull) const;
  std::shared_ptr<const Version> build(const std::vector<bool>& mayBeNull, Tier tier) const;
  void refresh(Local& local, const Batch& batch);
  bool isWorthOptimizing(uint64_t rowsSeen) const;
  void optimize();

  std::string name_;
  CompileContext& context_;
  Body body_;
  PerWorker<Local> locals_;
  std::mutex mutex_;
  std::shared_ptr<const Version> current_;
  std::atomic<const Version*> latest_ = nullptr;
  std::vector<bool> mayBeNull_;
  std::atomic<uint64_t> rowsSeen_ = 0;
  std::atomic<bool> mayOptimize_;
};

}  // namespace hqlc

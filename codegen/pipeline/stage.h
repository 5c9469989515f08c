#pragma once

#include "codegen/pipeline/routine.h"
#include "runtime/exec/relays.h"
#include "runtime/exec/table_scan.h"

namespace hqlc {

/// One operator's part of a fused loop. It calls `next` once, where the rows that it passes on are
/// to be handled. It may be emitted several times, and on several threads.
using Step = std::function<void(Emitter& emitter, const std::function<void()>& next)>;

struct StageSpec {
  std::string name;
  std::vector<ColumnId> inputs;
  /// Columns that are other columns under a new id.
  std::unordered_map<ColumnId, ColumnId> aliases;
  std::vector<Step> steps;
  /// Whether the steps may drop rows, and whether they may repeat them.
  bool drops = false;
  bool repeats = false;
  /// What goes on to the next relay, if there is one.
  std::vector<ExprPtr> outputs;
};

/// Runs the steps as one generated loop. If all it would do is pick columns, it needs no code.
std::unique_ptr<Relay> makeStage(StageSpec spec, CompileContext& context);

/// A predicate on batches of the given columns.
std::unique_ptr<RowTest> compileTest(const ExprPtr& predicate, std::vector<ColumnId> columns,
                                     CompileContext& context);

}  // namespace hqlc

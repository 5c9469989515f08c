#pragma once

#include <functional>

#include "common/diagnostic.h"
#include "driver/project_config.h"

namespace hqlc {

struct BoundStatement;
struct ScriptState;

enum class ExplainStage : uint8_t { Ast, Bound, Optimized, Pipelines, Llvm, Assembly };

struct ExplainOptions {
  ExplainStage stage = ExplainStage::Optimized;
  bool json = false;
  /// Runs the plans, as EXPLAIN ANALYZE does, and throws their rows away.
  bool analyze = false;
};

struct ConnectionOptions {
  /// With what the command line overrides.
  ProjectConfig project;
  /// Empty for whoever runs the process.
  std::string user;
  /// For remote clients: forbids `!`, TRANSFORM, `${env:...}`, and every path outside the warehouse
  /// and its mounts.
  bool restricted = false;
  /// For tests of scripts: every path that is written lies in the warehouse, and nothing is synced.
  bool throwAway = false;
  /// If set, nothing runs or changes: each statement's result is its explanation.
  std::optional<ExplainOptions> explain;
  /// Sees each statement that bound without errors, before it runs, and may add warnings: lint.
  std::function<void(const BoundStatement&, const ScriptState&, Diagnostics&)> inspect;
};

}  // namespace hqlc

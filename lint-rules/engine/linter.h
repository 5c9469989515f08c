#pragma once

#include <functional>
#include <memory>

#include "common/catalog/catalog.h"
#include "lint-rules/engine/selection.h"

namespace hqlc {
class ConstantEvaluator;
struct BoundStatement;
struct ScriptState;
}  // namespace hqlc

// Lints files that are held in memory. Nothing here reads, runs or changes anything.
namespace hqlc::lint {

class ProjectCatalog;

using SourceFiles = std::vector<const SourceFile*>;
/// Sees a statement of `file` before it takes effect. It is called for several files at once.
using StatementHook =
    std::function<void(const SourceFile& file, const BoundStatement&, const ScriptState&)>;

struct Options {
  RuleSelection rules;
  /// What each script starts with.
  Settings settings;
  Properties variables;
  std::string database = "default";
  /// No script is given a variable that is not in `variables`.
  bool allVariablesDeclared = false;
  std::vector<UserFunction> functions;
  /// What a warehouse holds, if one is used. Several threads read it at once.
  std::shared_ptr<const Catalog> warehouse;

  std::unique_ptr<ConstantEvaluator> (*makeEvaluator)() = nullptr;
  /// Runs `task` for each index below `count`, perhaps on several threads, each with a large stack.
  void (*forEach)(size_t count, const std::function<void(size_t)>& task) = nullptr;
};

/// One catalog, made from the DDL of many files in any order, and the files checked against it.
class Linter {
 public:
  /// `schema` files say all that their databases hold. Every file must outlive the linter.
  Linter(Options options, const SourceFiles& files, const SourceFiles& schema = {});
  ~Linter();

  /// The findings, in order. A file with the path of one of the project's stands in for it, as an
  /// editor's buffer does. Any thread with a large stack may call this.
  Diagnostics lint(const SourceFile& file, const StatementHook& hook = {}) const;
  /// The findings of each file.
  std::vector<Diagnostics> lintAll(const SourceFiles& files, const StatementHook& hook = {}) const;

 private:
  Options options_;
  std::unique_ptr<const ProjectCatalog> project_;
};

/// Makes the hook that adds warnings to the statements of one connection as they run.
std::function<void(const BoundStatement&, const ScriptState&, Diagnostics&)> makeRunInspector(
    RuleSelection rules, std::unique_ptr<ConstantEvaluator> constants);

}  // namespace hqlc::lint

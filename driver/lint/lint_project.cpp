#include "driver/lint/lint_project.h"

#include <algorithm>
#include <atomic>
#include <filesystem>

#include "codegen/execution.h"
#include "common/catalog/memory_catalog.h"
#include "driver/large_stack.h"
#include "driver/lint/find_scripts.h"
#include "runtime/scheduler.h"
#include "runtime/warehouse/warehouse.h"

namespace hqlc {
namespace {

namespace fs = std::filesystem;

void forEachOnLargeStacks(size_t count, const std::function<void(size_t)>& task) {
  std::atomic<size_t> next = 0;
  parallelFor(std::min(count, workerCount()), [&](size_t, size_t) {
    runOnLargeStack([&] {
      for (size_t index = next++; index < count; index = next++) task(index);
    });
  });
}

lint::RuleSelection selectionOf(const LintConfig& config) {
  return lint::RuleSelection(
      {config.select, config.extendSelect, config.ignore, config.severities});
}

}  // namespace

lint::Options lintOptionsOf(const ProjectConfig& project) {
  lint::Options options{.rules = selectionOf(project.lint),
                        .variables = project.variables,
                        .allVariablesDeclared = project.lint.allVariablesDeclared,
                        .functions = project.functions,
                        .makeEvaluator = makeConstantEvaluator,
                        .forEach = forEachOnLargeStacks};
  options.settings.hiveVersion = project.hiveVersion;
  for (const auto& [key, value] : project.settings) options.settings.set(key, value);
  return options;
}

std::vector<Script> findSchemaScripts(const ProjectConfig& project,
                                      const std::vector<Script>& files) {
  std::vector<Script> schema = findScripts(project.schema, {});
  if (schema.empty()) return schema;
  const auto identityOf = [](const Script& script) {
    return fs::absolute(script->path()).lexically_normal().string();
  };
  std::map<std::string, Script> linted;
  for (const Script& file : files) linted[identityOf(file)] = file;
  for (Script& script : schema) {
    if (const auto same = linted.find(identityOf(script)); same != linted.end())
      script = same->second;
  }
  return schema;
}

std::shared_ptr<const Catalog> readWarehouseCatalog(const ProjectConfig& project) {
  if (!fs::is_directory(fs::path(project.warehouse) / ".hqlc"))
    fail("there is no warehouse in {}", project.warehouse);
  const Session session;
  const Warehouse warehouse({.path = project.warehouse, .mounts = project.mounts}, session);
  const ReadScope scope(warehouse);
  const Catalog& stored = warehouse.catalog();
  auto copy = std::make_shared<MemoryCatalog>();
  for (const std::string& name : stored.databaseNames()) {
    const Database database = stored.database(name).value();
    copy->apply(PutDatabase{database});
    for (const std::string& tableName : stored.tableNames(name)) {
      Table table = *stored.table(name, tableName);
      // To lint, a table in its default place has no LOCATION.
      if (table.storage.location == database.location + "/" + table.name)
        table.storage.location.clear();
      copy->apply(PutTable{std::move(table)});
    }
  }
  for (const UserFunction& function : stored.functions()) copy->apply(PutFunction{function});
  return copy;
}

lint::SourceFiles filesOf(const std::vector<Script>& scripts) {
  lint::SourceFiles files;
  files.reserve(scripts.size());
  for (const Script& script : scripts) files.push_back(script.get());
  return files;
}

void lintWhileRunning(ConnectionOptions& options) {
  options.inspect =
      lint::makeRunInspector(selectionOf(options.project.lint), makeConstantEvaluator());
}

}  // namespace hqlc

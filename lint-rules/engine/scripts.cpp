#include "lint-rules/engine/scripts.h"

#include <algorithm>

#include "lint-rules/support/text.h"

namespace hqlc::lint {

std::vector<HiveCall> scriptsIn(const SourceFile& file) {
  if (isShellScript(file)) return findHiveCalls(file);
  return {{.parts = {{Span{&file, 0, static_cast<uint32_t>(file.text().size())}}}}};
}

ScriptState initialState(const HiveCall& script, const Options& options, const Catalog& project) {
  ScriptState state{.session = {.settings = options.settings,
                                .database = script.database.value_or(options.database)},
                    .variables = {.hivevar = options.variables, .readsEnvironment = false},
                    .catalog = MemoryCatalog(&project),
                    .tolerant = true};
  for (const auto& [key, value] : script.settings) state.session.settings.set(key, value);
  for (const auto& [name, value] : script.variables) state.variables.hivevar[name] = value;
  state.initialSettings = state.session.settings;
  for (const UserFunction& function : options.functions) state.catalog.declare(function);
  return state;
}

void forEachStatement(const HiveCall& script, const ScriptState& state,
                      const std::function<void(const StatementText&)>& visit) {
  const auto lookUp = [&](std::string_view name) {
    const Settings& settings = state.session.settings;
    return settings.flag("hive.variable.substitute") ? findVariable(name, state.variables, settings)
                                                     : std::nullopt;
  };
  for (const auto& [span, quoting] : script.parts) {
    ScriptReader reader(span, {.variables = lookUp, .tolerant = true, .quoting = quoting});
    while (const std::optional<StatementText> text = reader.next()) visit(*text);
  }
}

BoundStatement analyzeTolerantly(const ast::Statement& statement, const ScriptState& state,
                                 ConstantEvaluator& constants, Diagnostics& diagnostics) {
  return analyze(statement, {state.catalog, state.session, constants, true}, diagnostics);
}

std::string roughlyCreatedName(std::string_view statement) {
  const std::vector<std::string> words = roughTokens(statement, 12);
  auto at = std::find_if(words.begin(), words.end(),
                         [](const std::string& word) { return word == "table" || word == "view"; });
  if (at == words.end() || words[0] != "create") return "";
  at += words.end() - at > 4 && at[1] == "if" ? 4 : 1;
  if (words.end() - at > 2 && at[1] == ".") at += 2;
  return at != words.end() ? *at : "";
}

}  // namespace hqlc::lint

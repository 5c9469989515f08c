#include "frontend/script.h"
#include "lint-rules/context.h"
#include "lint-rules/settings/hive_settings.h"
#include "lint-rules/support/expressions.h"

namespace hqlc::lint {
namespace {

void checkUndefinedVariable(Context& lint) {
  for (const auto& [span, written, resolved] : lint.text->references) {
    if (resolved || !lint.settings.flag("hive.variable.substitute")) continue;
    const size_t colon = written.find(':');
    const std::string space = colon == std::string::npos ? "" : written.substr(0, colon);
    const std::string name = written.substr(colon + 1);
    if (!isAnyOf(space, {"", "hivevar", "hiveconf"}) || (space.empty() && lint.script.isInShell))
      continue;
    const bool isSetting = space == "hiveconf";
    if ((isSetting ? lint.state.variables.hivevar : lint.settings.changed()).contains(name)) {
      const std::string meant = fmt::format("${{{}:{}}}", isSetting ? "hivevar" : "hiveconf", name);
      lint.report(span, "'{}' is set as a {}, so this reference is left as it stands", name,
                  isSetting ? "hivevar" : "hiveconf")
          .withFix(Safety::Unsafe, "write " + meant, {{span, meant}});
    } else if (lint.script.allVariablesDeclared && !(isSetting && findSetting(name))) {
      lint.report(span, "'{}' is never set", name).withHelp("set it, or declare it in hqlc.yaml");
    }
  }
}

}  // namespace

extern const Rule kUndefinedVariable{
    .name = "undefined-variable",
    .severity = Severity::Warning,
    .summary = "A variable is read from the wrong namespace, or is not set at all.",
    .why =
        "Plain SET defines only `${hiveconf:x}`; `SET hivevar:x` defines `${x}` and "
        "`${hivevar:x}`. Hive leaves any other reference in the text as it stands. With "
        "`all-variables-declared` in hqlc.yaml, every unset variable is reported.",
    .bad =
        "SET since=2025-03-01;\n"
        "SELECT id FROM sales WHERE day >= '${since}';",
    .good =
        "SET hivevar:since=2025-03-01;\n"
        "SELECT id FROM sales WHERE day >= '${since}';",
    .fix = "Unsafe fix: names the other namespace.",
    .check = checkUndefinedVariable,
};

}  // namespace hqlc::lint

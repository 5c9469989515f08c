#include "lint-rules/context.h"

namespace hqlc::lint {
namespace {

void checkUpgradeReservedWord(Context& lint) {
  for (const ast::Name& name : lint.outermost.newlyReservedNames) {
    lint.report(name.span, "'{}' is a reserved word from Hive 3 on", name.text)
        .withFix(Safety::Safe, "put it in backticks", {{name.span, "`" + name.text + "`"}});
  }
}

}  // namespace

extern const Rule kUpgradeReservedWord{
    .name = "upgrade-reserved-word",
    .severity = Severity::Warning,
    .summary = "A name is a reserved word in Hive 3, but not in Hive 2.",
    .why =
        "Scripts that use `time`, `application`, `numeric` and five other words as names stop "
        "parsing after an upgrade.",
    .bad = "SELECT at_ms AS time FROM clicks;",
    .good = "SELECT at_ms AS `time` FROM clicks;",
    .fix = "Safe fix: adds backticks.",
    .check = checkUpgradeReservedWord,
};

}  // namespace hqlc::lint

#include "common/strings.h"
#include "frontend/script.h"
#include "lint-rules/context.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

void checkDynamicPartitionStrict(Context& lint) {
  constexpr int kTurnedOff = 10095;
  const std::vector<Diagnostic*> findings = lint.ownFindings();
  if (findings.empty()) return;
  const Span statement = lint.text->span;
  const SourceFile& file = *statement.file;
  const uint32_t lineStart = file.lineStart(file.position(statement.begin).line);
  const std::string_view indent = file.text().substr(lineStart, statement.begin - lineStart);
  const bool usesCrLf = file.text().substr(0, file.text().find('\n')).ends_with('\r');
  const std::string gap =
      trim(indent).empty() ? fmt::format("{}\n{}", usesCrLf ? "\r" : "", indent) : " ";
  for (Diagnostic* finding : findings) {
    const std::string_view setting = finding->code == kTurnedOff
                                         ? "hive.exec.dynamic.partition=true"
                                         : "hive.exec.dynamic.partition.mode=nonstrict";
    finding->withFix(Safety::Safe, finding->help,
                     {insertBefore(statement, fmt::format("SET {};{}", setting, gap))});
  }
}

}  // namespace

extern const Rule kDynamicPartitionStrict{
    .name = "dynamic-partition-strict",
    .severity = Severity::Warning,
    .summary = "An INSERT uses dynamic partitions that the settings forbid.",
    .why =
        "By default Hive needs at least one static key, and fails with error 10096. If your "
        "cluster allows more, say so under `settings:` in hqlc.yaml.",
    .bad = "INSERT OVERWRITE TABLE sales PARTITION (day) SELECT * FROM sales WHERE day > '2025';",
    .good =
        "SET hive.exec.dynamic.partition.mode=nonstrict;\n"
        "INSERT OVERWRITE TABLE sales PARTITION (day) SELECT * FROM sales WHERE day > '2025';",
    .fix = "Safe fix: adds the SET.",
    .check = checkDynamicPartitionStrict,
};

}  // namespace hqlc::lint

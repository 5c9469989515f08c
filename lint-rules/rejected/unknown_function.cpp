#include "common/strings.h"
#include "lint-rules/context.h"

namespace hqlc::lint {
namespace {

struct ForeignFunction {
  std::string_view name;
  std::string_view inHive;
  /// Otherwise the call must be rewritten.
  bool takesSameArguments = true;
};

constexpr ForeignFunction kForeignFunctions[] = {
    {"ifnull", "nvl"},
    {"iif", "if"},
    {"len", "length"},
    {"now", "current_timestamp"},
    {"getdate", "current_timestamp"},
    {"sysdate", "current_timestamp"},
    {"curdate", "current_date"},
    {"random", "rand"},
    {"newid", "uuid"},
    {"charindex", "locate"},
    {"strpos", "instr"},
    {"cardinality", "size"},
    {"array_agg", "collect_list"},
    {"json_extract", "get_json_object"},
    {"json_extract_scalar", "get_json_object"},
    {"date_diff", "datediff(end, start)", false},
    {"dateadd", "date_add(date, days)", false},
    {"to_char", "date_format(value, pattern)", false},
    {"str_to_date", "from_unixtime(unix_timestamp(text, pattern))", false},
    {"group_concat", "concat_ws(',', collect_list(value))", false},
    {"string_agg", "concat_ws(',', collect_list(value))", false},
    {"listagg", "concat_ws(',', collect_list(value))", false},
    {"wm_concat", "concat_ws(',', collect_list(value))", false},
};

void checkUnknownFunction(Context& lint) {
  for (Diagnostic* finding : lint.ownFindings()) {
    finding->help = "if the cluster has it, list it under 'functions:' in hqlc.yaml";
    for (const auto& [name, inHive, takesSameArguments] : kForeignFunctions) {
      if (!equalsIgnoreCase(finding->span.text(), name)) continue;
      finding->fix.reset();
      finding->help = fmt::format("in Hive, write {}", inHive);
      if (takesSameArguments)
        finding->withFix(Safety::Unsafe, finding->help, {{finding->span, std::string(inHive)}});
    }
  }
}

}  // namespace

extern const Rule kUnknownFunction{
    .name = "unknown-function",
    .severity = Severity::Warning,
    .summary =
        "A function is not built in, not declared in hqlc.yaml, and not created by a script.",
    .why =
        "Hive fails with error 10011, unless the cluster has the function. Names from other "
        "databases are the usual cause.",
    .bad = "SELECT ifnull(city, '?') FROM customers;",
    .good = "SELECT nvl(city, '?') FROM customers;",
    .fix = "Unsafe fix: uses Hive's name for it, or the nearest name.",
    .check = checkUnknownFunction,
};

}  // namespace hqlc::lint

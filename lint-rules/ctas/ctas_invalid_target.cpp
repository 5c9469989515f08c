#include <set>

#include "lint-rules/context.h"
#include "lint-rules/support/writes.h"

namespace hqlc::lint {
namespace {

/// The binder stops at a statement's first fault, which may be of another kind.
void checkCtasInvalidTarget(Context& lint) {
  const BoundQuery* query = ctasQueryOf(lint);
  if (query == nullptr || !lint.bound.failed || !lint.ownFindings().empty()) return;
  std::set<std::string_view> names;
  for (const OutputColumn& output : query->outputs) {
    if (output.type.is(TypeKind::Null))
      lint.report(output.span, "'{}' has no type; CAST the NULL", output.name);
    if (!names.insert(output.name).second)
      lint.report(output.span, "two outputs are named '{}'", output.name);
  }
}

}  // namespace

extern const Rule kCtasInvalidTarget{
    .name = "ctas-invalid-target",
    .severity = Severity::Error,
    .summary = "CREATE TABLE AS has a clause or an output that Hive refuses.",
    .why =
        "It takes no column list, PARTITIONED BY or CLUSTERED BY, and each output needs a type and "
        "a name of its own.",
    .bad = "CREATE TABLE leads AS SELECT name, NULL AS phone FROM customers;",
    .good = "CREATE TABLE leads AS SELECT name, CAST(NULL AS STRING) AS phone FROM customers;",
    .check = checkCtasInvalidTarget,
};

}  // namespace hqlc::lint

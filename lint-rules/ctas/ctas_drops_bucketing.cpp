#include <set>

#include "common/strings.h"
#include "lint-rules/context.h"
#include "lint-rules/support/writes.h"

namespace hqlc::lint {
namespace {

void checkCtasDropsBucketing(Context& lint) {
  const std::optional<Copy> copy = copyOf(lint);
  if (!copy || copy->source.storage.bucketColumns.empty()) return;
  const Storage& storage = copy->source.storage;
  std::set<std::string_view> missing(storage.bucketColumns.begin(), storage.bucketColumns.end());
  for (const ColumnId output : copy->query.query.outputs) {
    if (const auto traced = lint.plan.trace(output)) missing.erase(traced->column->name);
  }
  if (!missing.empty()) return;
  Diagnostic& finding = lint.report(copy->create.name.span,
                                    "'{}' will not be bucketed, though '{}' has {} buckets by {}",
                                    copy->create.name.name.text, copy->source.name,
                                    storage.bucketCount, join(storage.bucketColumns, ", "));
  suggestLikeAndInsert(*copy, lint, finding);
}

}  // namespace

extern const Rule kCtasDropsBucketing{
    .name = "ctas-drops-bucketing",
    .severity = Severity::Warning,
    .duringRun = true,
    .summary = "CREATE TABLE AS copies a bucketed table with its bucket columns.",
    .why =
        "The copy has no buckets, even with CLUSTER BY in the query, so bucket joins and samples "
        "on it read everything.",
    .bad =
        "CREATE TABLE users (id BIGINT) CLUSTERED BY (id) INTO 16 BUCKETS;\n"
        "CREATE TABLE backup AS SELECT * FROM users;",
    .good =
        "CREATE TABLE users (id BIGINT) CLUSTERED BY (id) INTO 16 BUCKETS;\n"
        "CREATE TABLE backup LIKE users;\n"
        "INSERT INTO backup SELECT * FROM users;",
    .fix = "Unsafe fix: for a copy of every column, CREATE TABLE LIKE and an INSERT.",
    .check = checkCtasDropsBucketing,
};

}  // namespace hqlc::lint

#include <algorithm>

#include "common/strings.h"
#include "lint-rules/context.h"
#include "lint-rules/support/text.h"
#include "lint-rules/support/writes.h"

namespace hqlc::lint {
namespace {

void checkCtasDropsComments(Context& lint) {
  const std::optional<Copy> copy = copyOf(lint);
  if (!copy) return;
  const ast::CreateTable& create = copy->create;
  std::vector<std::string> commented;
  for (const ColumnId output : copy->query.query.outputs) {
    const auto traced = lint.plan.trace(output);
    if (traced && !traced->column->comment.value_or("").empty())
      commented.push_back(traced->column->name);
  }
  const auto isComment = [](const ast::Property& each) { return each.key.value == "comment"; };
  const std::string_view comment = lookup(copy->source.properties, "comment").value_or("");
  if (!commented.empty()) {
    suggestLikeAndInsert(*copy, lint,
                         lint.report(create.name.span, "'{}' will lack the comments on {}",
                                     create.name.name.text, join(commented, ", ")));
  } else if (!comment.empty() && !create.comment &&
             std::none_of(create.properties.begin(), create.properties.end(), isComment)) {
    lint.report(create.name.span, "'{}' will lack the comment of '{}'", create.name.name.text,
                copy->source.name)
        .withFix(Safety::Unsafe, "repeat the comment",
                 {insertAfter(create.name.span, " COMMENT " + stringLiteral(comment))});
  }
}

}  // namespace

extern const Rule kCtasDropsComments{
    .name = "ctas-drops-comments",
    .severity = Severity::Note,
    .duringRun = true,
    .summary = "CREATE TABLE AS copies a table whose comments it loses.",
    .why = "Neither the table's comment nor those of its columns are copied.",
    .bad =
        "CREATE TABLE rates (rate DOUBLE COMMENT 'per year');\n"
        "CREATE TABLE backup AS SELECT * FROM rates;",
    .good =
        "CREATE TABLE rates (rate DOUBLE COMMENT 'per year');\n"
        "CREATE TABLE backup LIKE rates;\n"
        "INSERT INTO backup SELECT * FROM rates;",
    .fix = "Unsafe fix: repeats the table's comment, or uses CREATE TABLE LIKE and an INSERT.",
    .check = checkCtasDropsComments,
};

}  // namespace hqlc::lint

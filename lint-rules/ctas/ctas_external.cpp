#include "lint-rules/context.h"
#include "lint-rules/support/text.h"
#include "lint-rules/support/writes.h"

namespace hqlc::lint {
namespace {

void checkCtasExternal(Context& lint) {
  const auto* create = lint.syntax.as<ast::CreateTable>();
  if (create == nullptr || !create->query) return;
  if (create->external) {
    if (lint.settings.hiveVersion >= 4) return;
    if (lint.ownFindings().empty())
      lint.report(create->external, "CREATE TABLE AS cannot make an external table");
    lint.ownFindings()[0]->withFix(
        Safety::Unsafe, "make a managed table, and then make it external",
        {{{create->external.file, create->external.begin, create->external.end + 1}, ""},
         insertAfter(lint.syntax.span,
                     fmt::format(";\nALTER TABLE {} SET TBLPROPERTIES ('EXTERNAL' = 'TRUE')",
                                 create->name.span.text()))});
    return;
  }
  const std::optional<Copy> copy = copyOf(lint);
  const Table* made = resultingTable(lint);
  if (!copy || copy->source.kind != TableKind::External ||
      (made && made->kind == TableKind::External))
    return;
  lint.report(create->name.span, "'{}' will be managed, though '{}' is external",
              create->name.name.text, copy->source.name)
      .withHelp(
          "DROP TABLE will delete its files; to keep them, use CREATE EXTERNAL TABLE ... LIKE and "
          "INSERT")
      .severity = Severity::Note;
}

}  // namespace

extern const Rule kCtasExternal{
    .name = "ctas-external",
    .severity = Severity::Error,
    .duringRun = true,
    .summary = "CREATE TABLE AS cannot make an external table.",
    .why =
        "With EXTERNAL, Hive fails with error 10070 before version 4. Without it, a copy of an "
        "external table is managed, so DROP deletes its files; that is only a note.",
    .bad = "CREATE EXTERNAL TABLE names AS SELECT name FROM customers;",
    .good =
        "CREATE EXTERNAL TABLE names (name STRING);\n"
        "INSERT OVERWRITE TABLE names SELECT name FROM customers;",
    .fix = "Unsafe fix: makes the table external with an ALTER afterwards.",
    .check = checkCtasExternal,
};

}  // namespace hqlc::lint

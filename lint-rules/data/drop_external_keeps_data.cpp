#include "common/catalog/table_properties.h"
#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/locations.h"
#include "lint-rules/support/writes.h"

namespace hqlc::lint {
namespace {

/// The folders that dropped tables have left their files in, each with whether a table has been
/// made there since.
using LeftFolders = std::map<std::string, bool>;

void forgetFolder(const Location& emptied, LeftFolders& left) {
  std::erase_if(left, [&](const auto& entry) { return entry.first.starts_with(emptied.key()); });
}

void noteLeftFolders(const BoundDdl& ddl, LeftFolders& left, const Context& lint) {
  for (const CatalogChange& change : ddl.changes) {
    if (const auto* drop = std::get_if<DropTable>(&change)) {
      const Table& table = *drop->table;
      if (table.opaque || table.kind == TableKind::View ||
          (table.temporary && table.storage.location.empty()))
        continue;
      const Location folder = Location::of(table, lint.catalog);
      forgetFolder(folder, left);
      const bool isPurged = drop->purge || isPropertyTrue(table.properties, "external.table.purge");
      if (table.kind == TableKind::External && !table.isPartitioned() && !isPurged)
        left[folder.key()] = false;
    } else if (const auto* put = std::get_if<PutTable>(&change); put && !left.empty()) {
      const auto folder = left.find(Location::of(put->table, lint.catalog).key());
      if (folder != left.end()) ddl.query ? void(left.erase(folder)) : void(folder->second = true);
    }
  }
}

/// Null unless this first write to the table appends to what was left.
Diagnostic* checkFirstWrite(const Table& table, bool overwrites, Span span, LeftFolders& left,
                            Context& lint) {
  if (left.empty() || table.isPartitioned() || (table.temporary && table.storage.location.empty()))
    return nullptr;
  const auto folder = left.extract(Location::of(table, lint.catalog).key());
  if (!folder || !folder.mapped() || overwrites) return nullptr;
  return &lint.report(span,
                      "'{}' still holds the rows of the external table that was dropped there",
                      table.name)
              .withHelp("overwrite them in this first write");
}

void checkDropExternalKeepsData(Context& lint) {
  if (!lint.takesEffect) return;
  auto& left = lint.memory<LeftFolders>();
  if (const auto* ddl = lint.bound.as<BoundDdl>()) noteLeftFolders(*ddl, left, lint);
  if (left.empty()) return;
  for (const TableInsert& insert : tableInsertsOf(lint)) {
    const ast::Destination& to = insert.written.destination;
    Diagnostic* finding = checkFirstWrite(insert.table, to.overwrite, to.span, left, lint);
    if (finding && !to.columns)
      finding->withFix(Safety::Unsafe, finding->help, {{to.modeKeywords, "OVERWRITE TABLE"}});
  }
  if (const auto* load = lint.bound.as<BoundLoad>())
    checkFirstWrite(*load->table, load->overwrite, lint.syntax.as<ast::Load>()->table.span, left,
                    lint);
  if (const auto* truncate = lint.bound.as<BoundTruncate>())
    checkFirstWrite(*truncate->table, true, {}, left, lint);
  if (lint.syntax.as<ast::Shell>()) left.clear();
  const auto* dfs = lint.syntax.as<ast::Dfs>();
  if (dfs == nullptr || dfs->arguments.empty() ||
      !isAnyOf(dfs->arguments[0].value, {"-rm", "-rmr", "-mv"}))
    return;
  for (const ast::Text& path : dfs->arguments)
    forgetFolder(Location::of(path.value.substr(0, path.value.find('*'))), left);
}

}  // namespace

extern const Rule kDropExternalKeepsData{
    .name = "drop-external-keeps-data",
    .severity = Severity::Warning,
    .summary = "A table is made again where an external one was dropped, and then appended to.",
    .why =
        "Dropping an external table leaves its files, so the new table starts with the old rows "
        "and each run adds them again.",
    .bad =
        "DROP TABLE clicks;\n"
        "CREATE EXTERNAL TABLE clicks (url STRING) LOCATION '/data/raw/clicks';\n"
        "INSERT INTO clicks SELECT city FROM customers;",
    .good =
        "DROP TABLE clicks;\n"
        "CREATE EXTERNAL TABLE clicks (url STRING) LOCATION '/data/raw/clicks';\n"
        "INSERT OVERWRITE TABLE clicks SELECT city FROM customers;",
    .fix = "Unsafe fix: makes the INSERT overwrite.",
    .check = checkDropExternalKeepsData,
};

}  // namespace hqlc::lint

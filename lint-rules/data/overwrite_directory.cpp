#include <algorithm>

#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/locations.h"

namespace hqlc::lint {
namespace {

bool isSharedOrHomeFolder(const Location& place) {
  const std::string& path = place.path;
  if (isAnyOf(path, {"/", "/tmp/", "/root/"})) return true;
  const bool isBelowHomes =
      path.starts_with("/user/") || path.starts_with("/home/") || path.starts_with("/Users/");
  return isBelowHomes && std::count(path.begin(), path.end(), '/') <= 3;
}

void checkOverwriteDirectory(Context& lint) {
  const auto* insert = lint.syntax.as<ast::Insert>();
  if (insert == nullptr) return;
  for (const ast::Insert::Branch& branch : insert->branches) {
    const ast::Destination& destination = branch.destination;
    const ast::Text& path = destination.storage.location;
    if (destination.kind != ast::Destination::Kind::Directory || path.opaque) continue;
    const Location place = Location::of(path.value);
    const TablePtr table =
        destination.local ? nullptr : lint.script.locations->findWithin(place, lint.catalog);
    if (!table && !isSharedOrHomeFolder(place)) continue;
    lint.report(path.span, "this deletes everything in {}{}", path.value,
                table ? fmt::format(", including the files of '{}'", table->name) : "")
        .withHelp("write to a folder that holds nothing else");
  }
}

}  // namespace

extern const Rule kOverwriteDirectory{
    .name = "overwrite-directory",
    .severity = Severity::Warning,
    .summary =
        "INSERT OVERWRITE DIRECTORY names a table's folder, one above it, or a shared or home "
        "folder.",
    .why = "Hive deletes everything below the folder before it writes there.",
    .bad = "INSERT OVERWRITE DIRECTORY '/data/raw' SELECT name FROM customers;",
    .good = "INSERT OVERWRITE DIRECTORY '/data/exports/names' SELECT name FROM customers;",
    .check = checkOverwriteDirectory,
};

}  // namespace hqlc::lint

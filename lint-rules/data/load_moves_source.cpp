#include <set>

#include "lint-rules/context.h"
#include "lint-rules/support/locations.h"

namespace hqlc::lint {
namespace {

void checkLoadMovesSource(Context& lint) {
  auto& moved = lint.memory<std::set<std::string>>();
  // These may put files there again.
  if (lint.syntax.as<ast::Dfs>() || lint.syntax.as<ast::Shell>() || lint.syntax.as<ast::Export>())
    moved.clear();
  if (const auto* insert = lint.syntax.as<ast::Insert>(); insert && !moved.empty()) {
    for (const ast::Insert::Branch& branch : insert->branches) {
      const ast::Text& path = branch.destination.storage.location;
      if (path)
        std::erase_if(moved, [folder = Location::of(path.value).key()](const std::string& each) {
          return each.starts_with(folder);
        });
    }
  }
  const auto* load = lint.syntax.as<ast::Load>();
  if (load == nullptr || load->local || load->path.opaque) return;
  const Location place = Location::of(load->path.value);
  const auto nearest = moved.upper_bound(place.key());
  if (nearest != moved.begin() && place.key().starts_with(*std::prev(nearest))) {
    lint.report(load->path.span, "an earlier LOAD has moved {} away", load->path.value)
        .withHelp("load it once, and INSERT from that table");
  } else if (const TablePtr owner = lint.script.locations->findAround(place, lint.catalog)) {
    lint.report(load->path.span, "this moves files out of '{}'", owner->name)
        .withHelp("to copy its rows, use INSERT ... SELECT");
  }
  if (lint.takesEffect) moved.insert(place.key());
}

}  // namespace

extern const Rule kLoadMovesSource{
    .name = "load-moves-source",
    .severity = Severity::Warning,
    .summary =
        "LOAD DATA without LOCAL takes files from a table, or files that it has taken already.",
    .why = "Without LOCAL the files are moved, not copied, so their old place is left empty.",
    .bad = "LOAD DATA INPATH '/data/raw/clicks/part-0' INTO TABLE customers;",
    .good = "LOAD DATA INPATH '/data/landing/part-0' INTO TABLE customers;",
    .check = checkLoadMovesSource,
};

}  // namespace hqlc::lint

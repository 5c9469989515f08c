#include "common/catalog/storage_formats.h"
#include "common/strings.h"
#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/text.h"
#include "lint-rules/support/writes.h"

namespace hqlc::lint {
namespace {

constexpr std::string_view kWatchedProperties[] = {"EXTERNAL",
                                                   "orc.compress",
                                                   "parquet.compression",
                                                   "skip.header.line.count",
                                                   "skip.footer.line.count",
                                                   "serialization.null.format"};

/// The watched key that this one is, or was meant to be; empty if there is none.
std::string_view nearestWatchedKey(const std::string& key) {
  const std::string lower = toLower(key);
  // Other words that happen to be near "external" are a team's own.
  const bool isOtherWord =
      lower.starts_with("external") ? lower.size() > 9 : !lower.starts_with("ex");
  if (isOtherWord && lower.size() <= 11 && editDistance(lower, "external") > 1 &&
      !lower.starts_with("orc"))
    return "";
  std::string_view nearest;
  size_t fewest = 4;
  for (const std::string_view watched : kWatchedProperties) {
    const size_t edits = editDistance(lower, toLower(watched));
    if (edits >= fewest) continue;
    fewest = edits;
    nearest = watched;
  }
  return nearest;
}

void checkTableProperty(const ast::Property& property, Container format, Context& lint) {
  const auto& [key, value] = property;
  const std::string_view meant = key.opaque ? "" : nearestWatchedKey(key.value);
  if (!meant.empty() && meant != key.value) {
    lint.report(
            key.span, "Hive ignores '{}'{}", key.value,
            meant == "EXTERNAL" ? ", so this does not change whether DROP deletes the files" : "")
        .withFix(Safety::Unsafe, fmt::format("write '{}'", meant),
                 {{key.span, stringLiteral(meant)}});
    return;
  }
  const Container owner = meant == "orc.compress"          ? Container::Orc
                          : meant == "parquet.compression" ? Container::Parquet
                                                           : Container::Unknown;
  if (owner != Container::Unknown && format != Container::Unknown && format != owner) {
    lint.report(key.span, "'{}' does nothing for a table stored as {}", key.value,
                namedFormatOf(format).name);
  } else if (owner == Container::Orc && !value.opaque &&
             !isAnyOf(toUpper(value.value), {"NONE", "ZLIB", "SNAPPY", "LZO", "LZ4", "ZSTD"})) {
    lint.report(value.span, "ORC has no codec '{}'", value.value)
        .withHelp("it has NONE, ZLIB, SNAPPY, LZO, LZ4 and ZSTD");
  }
}

void checkIgnoredTableProperty(Context& lint) {
  const auto* create = lint.syntax.as<ast::CreateTable>();
  const auto* alter = lint.syntax.as<ast::AlterTable>();
  const auto* set = alter != nullptr ? alter->as<ast::alter::SetProperties>() : nullptr;
  if (create == nullptr && set == nullptr) return;
  const Table* table = resultingTable(lint);
  const bool isKnown = table && table->kind != TableKind::View;
  const Container format =
      isKnown ? containerOfInputFormat(table->storage.inputFormat) : Container::Unknown;
  for (const ast::Property& property : create != nullptr ? create->properties : set->properties)
    checkTableProperty(property, format, lint);
}

}  // namespace

extern const Rule kIgnoredTableProperty{
    .name = "ignored-table-property",
    .severity = Severity::Warning,
    .duringRun = true,
    .summary = "A table property is misspelt, or does not apply to the table's format.",
    .why =
        "Hive stores any key and ignores those that it does not know. With `'external'` in lower "
        "case the table stays managed, and DROP deletes its files.",
    .bad = "ALTER TABLE customers SET TBLPROPERTIES ('external' = 'TRUE');",
    .good = "ALTER TABLE customers SET TBLPROPERTIES ('EXTERNAL' = 'TRUE');",
    .fix = "Unsafe fix: corrects the key.",
    .check = checkIgnoredTableProperty,
};

}  // namespace hqlc::lint

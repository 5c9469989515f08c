#include "analyzer/ddl/storage_clauses.h"
#include "common/catalog/storage_formats.h"
#include "common/strings.h"
#include "frontend/lexer/scan.h"
#include "lint-rules/context.h"
#include "lint-rules/support/text.h"
#include "lint-rules/support/writes.h"

namespace hqlc::lint {
namespace {

/// The delimiter clauses that the table would need, in which it differs from the defaults.
std::string delimiterClausesOf(const Table& table) {
  struct Delimiter {
    std::string_view key;
    char standard;
    std::string_view clause;
  };
  constexpr Delimiter kDelimiters[] = {{"field.delim", '\1', "FIELDS"},
                                       {"collection.delim", '\2', "COLLECTION ITEMS"},
                                       {"mapkey.delim", '\3', "MAP KEYS"}};
  std::string clauses;
  for (const auto& [key, standard, clause] : kDelimiters) {
    const std::string_view value =
        lookup(table.properties, key)
            .value_or(lookup(table.storage.serdeProperties, key).value_or(""));
    if (!value.empty() && !syntax::hasPlaceholder(value) && delimiterByte(value) != standard)
      clauses += fmt::format(" {} TERMINATED BY {}", clause, stringLiteral(value));
  }
  return clauses;
}

/// The clauses that would give a copy its source's format; empty if `standard` is that format.
std::string clausesToKeep(const Table& source, const Storage& standard) {
  const Storage& storage = source.storage;
  const Container container = containerOfInputFormat(storage.inputFormat);
  const bool isDelimited = serdeKindOf(storage.serde) == SerdeKind::LazySimple;
  const std::string delimiters = isDelimited ? delimiterClausesOf(source) : "";
  if (container == containerOfInputFormat(standard.inputFormat) &&
      storage.serde == standard.serde && delimiters.empty())
    return "";
  std::string clauses = delimiters.empty() ? "" : "ROW FORMAT DELIMITED" + delimiters + " ";
  if (!isDelimited && (container == Container::Text || container == Container::Sequence ||
                       container == Container::Unknown))
    clauses = fmt::format("ROW FORMAT SERDE {} ", stringLiteral(storage.serde));
  if (container != Container::Unknown)
    return clauses + fmt::format("STORED AS {}", namedFormatOf(container).name);
  return clauses + fmt::format("STORED AS INPUTFORMAT {} OUTPUTFORMAT {}",
                               stringLiteral(storage.inputFormat),
                               stringLiteral(storage.outputFormat));
}

void checkCtasDropsStorageFormat(Context& lint) {
  const std::optional<Copy> copy = copyOf(lint);
  if (!copy || copy->create.storage.fileFormat || copy->create.storage.rowFormat) return;
  const ast::CreateTable& create = copy->create;
  const std::string_view format = ddl::defaultFormatOf(
      create.external ? TableKind::External : TableKind::Managed, lint.settings);
  if (findNamedFormat(format) == nullptr || copy->source.storage.inputFormat.empty()) return;
  const std::string clauses =
      clausesToKeep(copy->source, ddl::storageOf({}, format, lint.settings));
  if (clauses.empty()) return;
  const Span next = create.storage.location ? create.storage.locationClause
                    : create.properties     ? create.properties.span
                                            : create.asKeyword;
  lint.report(create.name.span, "'{}' will be stored as a default {}, not in the format of '{}'",
              create.name.name.text, toUpper(format), copy->source.name)
      .withFix(Safety::Unsafe, "add " + clauses, {insertBefore(next, clauses + " ")});
}

}  // namespace

extern const Rule kCtasDropsStorageFormat{
    .name = "ctas-drops-storage-format",
    .severity = Severity::Warning,
    .duringRun = true,
    .summary = "CREATE TABLE AS copies a table into another format without saying so.",
    .why =
        "The copy gets the default format, usually text with control characters as delimiters, and "
        "not its source's format, SerDe or delimiters.",
    .bad = "CREATE TABLE prices AS SELECT price FROM sales WHERE day > '2025';",
    .good = "CREATE TABLE prices STORED AS ORC AS SELECT price FROM sales WHERE day > '2025';",
    .fix = "Unsafe fix: adds the source's clauses.",
    .check = checkCtasDropsStorageFormat,
};

}  // namespace hqlc::lint

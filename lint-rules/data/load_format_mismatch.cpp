#include <algorithm>

#include "common/catalog/storage_formats.h"
#include "common/strings.h"
#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"

namespace hqlc::lint {
namespace {

Container containerByExtension(std::string_view path) {
  while (path.ends_with('/')) path.remove_suffix(1);
  std::string name = toLower(path.substr(path.rfind('/') + 1));
  const auto extension = [&] { return name.substr(std::min(name.rfind('.'), name.size())); };
  if (isAnyOf(extension(),
              {".gz", ".gzip", ".bz2", ".snappy", ".lz4", ".lzo", ".deflate", ".zst", ".zstd"}))
    name.resize(name.rfind('.'));
  if (isAnyOf(extension(), {".txt", ".csv", ".tsv", ".log", ".json"})) return Container::Text;
  if (extension() == ".orc") return Container::Orc;
  if (extension() == ".avro") return Container::Avro;
  return extension() == ".parquet" ? Container::Parquet : Container::Unknown;
}

void checkLoadFormatMismatch(Context& lint) {
  const auto* load = lint.syntax.as<ast::Load>();
  const TablePtr table = load && !load->inputFormat ? lint.findTable(load->table) : nullptr;
  if (!table || table->kind == TableKind::View) return;
  const auto* bound = lint.bound.as<BoundLoad>();
  const std::optional<Partition> partition =
      bound && load->partition ? lint.catalog.partition(*table, bound->partitionValues)
                               : std::nullopt;
  const Container wanted =
      containerOfInputFormat((partition ? partition->storage : table->storage).inputFormat);
  const Container given = containerByExtension(load->path.value);
  if (wanted == given || wanted == Container::Unknown || given == Container::Unknown) return;
  lint.report(load->path.span, "this looks like {}, but '{}' is stored as {}",
              namedFormatOf(given).name, table->name, namedFormatOf(wanted).name)
      .withHelp("load it into a table of its own format, then INSERT from that");
}

}  // namespace

extern const Rule kLoadFormatMismatch{
    .name = "load-format-mismatch",
    .severity = Severity::Error,
    .summary = "LOAD DATA names a file whose extension contradicts the table's format.",
    .why =
        "LOAD only moves files and converts nothing, so reads of the table fail or give garbage.",
    .bad =
        "LOAD DATA LOCAL INPATH '/data/march.csv' INTO TABLE sales PARTITION (day = '2025-03-01');",
    .good =
        "LOAD DATA LOCAL INPATH '/data/march.orc' INTO TABLE sales PARTITION (day = '2025-03-01');",
    .check = checkLoadFormatMismatch,
};

}  // namespace hqlc::lint

#include "runtime/formats/text/text_checks.h"

#include <fmt/format.h>
#include <simdutf.h>

#include <algorithm>

#include "common/strings.h"
#include "runtime/formats/serde/csv.h"
#include "runtime/formats/serde/lazy_simple.h"

namespace hqlc {
namespace {

using Lines = std::vector<std::string_view>;

bool isNameCharacter(char c) { return std::isalnum(static_cast<uint8_t>(c)) != 0 || c < 0; }

/// So that "Order ID" in a header matches the column order_id.
std::string lettersAndDigits(std::string_view text) {
  std::string kept = toLower(text);
  std::erase_if(kept, [](char c) { return !isNameCharacter(c); });
  return kept;
}

template <typename... Args>
[[noreturn]] void refuse(const FileInfo& file, fmt::format_string<Args...> why, Args&&... args) {
  reject(30019, "cannot load {}: {} (set hqlc.strict.text=false to load it anyway)", file.path,
         fmt::format(why, std::forward<Args>(args)...));
}

void checkNotPacked(const FileInfo& file, std::string_view head) {
  constexpr std::pair<std::string_view, std::string_view> kPacked[] = {
      {"\x1F\x8B\x08", ".gz"}, {"BZh91AY&SY", ".bz2"}, {"\x28\xB5\x2F\xFD", ".zst"}};
  for (const auto& [magic, extension] : kPacked) {
    if (!head.starts_with(magic)) continue;
    refuse(file, "it is compressed, so its name must end in {}", extension);
  }
  if (head.starts_with("PK\3\4")) refuse(file, "it is a ZIP archive or a workbook, not text");
}

void checkUtf8(const FileLayout& layout, const FileInfo& file, const Lines& lines) {
  const auto advice = [](std::string_view encoding) {
    return fmt::format("declare its encoding, as in TBLPROPERTIES ('serialization.encoding'='{}')",
                       encoding);
  };
  if (lines[0].starts_with("\xFF\xFE") || lines[0].starts_with("\xFE\xFF")) {
    refuse(file, "it is UTF-16; {}", advice("UTF-16"));
  }
  const auto isBinary = [](const Column& column) { return column.type.is(TypeKind::Binary); };
  const std::string separators = LazySimpleOptions(layout).separators;
  if (std::any_of(layout.columns.begin(), layout.columns.end(), isBinary) ||
      !simdutf::validate_ascii(separators.data(), separators.size())) {
    return;
  }
  for (size_t index = 0; index < lines.size(); ++index) {
    if (simdutf::validate_utf8(lines[index].data(), lines[index].size())) continue;
    refuse(file, "row {} is not UTF-8; {}", index + 1, advice("GBK"));
  }
}

void checkDelimiter(const FileInfo& file, const Lines& lines, std::string_view delimiter,
                    size_t columns, std::string_view clause) {
  const auto linesWith = [&](std::string_view text) -> size_t {
    return std::count_if(lines.begin(), lines.end(),
                         [&](std::string_view line) { return line.find(text) != line.npos; });
  };
  if (columns < 2 || linesWith(delimiter) > 0) return;
  if (lines[0].starts_with("{\"") && lines[0].ends_with('}')) {
    refuse(file, "it is JSON; read it with ROW FORMAT SERDE '{}'", serdes::kJson);
  }
  for (const std::string_view other : {"\1", "\t", ",", "|", ";"}) {
    if (linesWith(other) < lines.size()) continue;
    refuse(file,
           "no line has the table's delimiter '{}' and every line has '{}'; read it with {}'{}'",
           spelledInSql(delimiter), spelledInSql(other), clause, spelledInSql(other));
  }
}

/// A delimiter inside quotes shifts the later columns, since LazySimpleSerDe knows no quotes.
void checkNotQuoted(const FileInfo& file, const Lines& lines, char delimiter, size_t columns) {
  CsvSplitter splitter({.separator = delimiter});
  for (size_t index = 0; index < lines.size(); ++index) {
    const std::string_view line = lines[index];
    const size_t fields = std::count(line.begin(), line.end(), delimiter) + 1;
    const bool opensQuote =
        line.starts_with('"') || line.find(std::string{delimiter, '"'}) != line.npos;
    if (columns > 1 && fields > columns && opensQuote && splitter.split(line) &&
        splitter.fields().size() == columns) {
      refuse(file, "row {} has a delimiter inside quotes; read it with ROW FORMAT SERDE '{}'",
             index + 1, serdes::kOpenCsv);
    }
  }
}

}  // namespace

TextWarnings::TextWarnings(const FileLayout& layout)
    : layout_(layout),
      isEnabled_(layout.warn && isStrictText(layout)),
      sawUnparsed_(layout.storage.columns.size()) {}

void TextWarnings::checkFirstLine(const std::string& path, std::string_view line) {
  if (!isEnabled_ || sawHeader_) return;
  std::string names;
  for (const Column& column : layout_.storage.columns) names += column.name;
  if (line.size() > 4 * names.size() || lettersAndDigits(line) != lettersAndDigits(names) ||
      sawHeader_.exchange(true)) {
    return;
  }
  layout_.warn(
      fmt::format("{}:1: this header is read as a row; skip it with TBLPROPERTIES "
                  "('skip.header.line.count'='1')",
                  path));
}

void TextWarnings::reportUnparsed(const LineChunks& chunks, uint32_t column,
                                  std::string_view field) {
  if (!isEnabled_ || sawUnparsed_[column]) return;
  const bool inFirstLine =
      chunks.offsetOf(field.data()) < 4096 && sawHeader_ && chunks.lineNumberOf(field.data()) == 1;
  if (inFirstLine || sawUnparsed_[column].exchange(true)) return;
  constexpr size_t kShown = 40;
  const Column& definition = layout_.storage.columns[column];
  layout_.warn(fmt::format("{}:{}: '{}{}' is not a valid {}, so '{}' is NULL there", chunks.path(),
                           chunks.lineNumberOf(field.data()), spelledInSql(field.substr(0, kShown)),
                           field.size() > kShown ? "..." : "", definition.type, definition.name));
}

void checkTextLoadable(const FileLayout& layout, const FileInfo& file) {
  requireContainer(file, Container::Text);
  if (file.size == 0 || !isStrictText(layout)) return;
  const LineOptions lineOptions(layout);
  const TextFile text(file, lineOptions);
  LineChunks chunks(lineOptions);
  std::string_view sample = namingFile(file.path, [&] {
    chunks.start(text, 0);
    return chunks.next();
  });
  checkNotPacked(file, sample);
  Lines lines;
  while (!sample.empty()) {
    const std::string_view line = lineOptions.takeLine(sample);
    if (!line.empty()) lines.push_back(line);
  }
  if (lines.empty()) return;
  checkUtf8(layout, file, lines);
  const SerdeKind serde = serdeKindOf(layout.storage.serde);
  if (serde == SerdeKind::Csv) {
    checkDelimiter(file, lines, std::string(1, csvOptionsOf(layout.properties).separator),
                   layout.columns.size(), "the SerDe property 'separatorChar'=");
  }
  if (serde != SerdeKind::LazySimple && serde != SerdeKind::MultiDelimit) return;
  const LazySimpleOptions options(layout);
  checkDelimiter(file, lines, options.fieldDelimiter, layout.columns.size(),
                 "ROW FORMAT DELIMITED FIELDS TERMINATED BY ");
  if (serde == SerdeKind::LazySimple && !options.escape && !options.lastColumnTakesRest) {
    checkNotQuoted(file, lines, options.separators[0], layout.columns.size());
  }
}

}  // namespace hqlc

#include "runtime/formats/serde/csv.h"

#include "common/diagnostic.h"
#include "common/strings.h"
#include "common/values/text.h"
#include "runtime/formats/bytes.h"
#include "runtime/formats/row_format.h"

namespace hqlc {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

/// The place of the first of these characters, or the size of the text. Eight bytes are tested at
/// once, so that the end of a short field costs no mispredicted branch.
inline size_t findAny(std::string_view text, char a, char b, char c) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  size_t at = 0;
  for (; at + 8 <= text.size(); at += 8) {
    const auto matches = [word = loadLittle<uint64_t>(text.data() + at)](uint8_t wanted) {
      const uint64_t differences = word ^ kOnes * wanted;
      return (differences - kOnes) & ~differences & kOnes << 7;
    };
    if (const uint64_t found = matches(a) | matches(b) | matches(c))
      return at + std::countr_zero(found) / 8;
  }
  while (at < text.size() && text[at] != a && text[at] != b && text[at] != c) ++at;
  return at;
}

class CsvDecoder : public RowDecoder {
 public:
  CsvDecoder(const FileLayout& layout, const std::vector<Column>& columns,
             std::vector<uint32_t> wanted)
      : splitter_(csvOptionsOf(layout.properties)),
        columns_(columns),
        wanted_(std::move(wanted)),
        isStrict_(isStrictText(layout)) {}

  bool decode(std::string_view record, Datum* row, Arena& arena) override {
    if (record.empty()) return true;
    if (!splitter_.split(record) && isStrict_) {
      fail(
          "a quote is not closed on its line, and OpenCSVSerde cannot read a line break inside a "
          "field (set hqlc.strict.text=false to read the rest of the row as NULL, as Hive does)");
    }
    const std::vector<std::string_view>& fields = splitter_.fields();
    for (const uint32_t column : wanted_) {
      if (column < fields.size())
        new (row + column) Datum(parseText(columns_[column].type, fields[column]));
    }
    return true;
  }

 private:
  CsvSplitter splitter_;
  const std::vector<Column>& columns_;
  std::vector<uint32_t> wanted_;
  bool isStrict_;
};

class CsvEncoder : public RowEncoder {
 public:
  explicit CsvEncoder(const FileLayout& layout)
      : RowEncoder(layout),
        options_(csvOptionsOf(layout.properties)),
        // Hive leaves backslashes alone by default, and then drops them when it reads.
        doublesBackslashes_(options_.escape == '"' && isStrictText(layout)) {}

  void encode(const Datum* row, std::string& out) override {
    for (size_t index = 0; index < layout_.columns.size(); ++index) {
      if (index > 0) out.push_back(options_.separator);
      if (row[index].isNull) continue;
      out.push_back(options_.quote);
      const size_t start = out.size();
      appendText(out, layout_.columns[index].type, row[index]);
      const std::string_view text = std::string_view(out).substr(start);
      if (findAny(text, options_.quote, options_.escape, '\\') < text.size()) escape(out, start);
      out.push_back(options_.quote);
    }
  }

 private:
  void escape(std::string& out, size_t start) {
    text_.assign(out, start);
    out.resize(start);
    for (const char c : text_) {
      if (c == options_.quote || c == options_.escape) out.push_back(options_.escape);
      if (c == '\\' && doublesBackslashes_) out.push_back(c);
      out.push_back(c);
    }
  }

  CsvOptions options_;
  bool doublesBackslashes_;
  std::string text_;
};

}  // namespace

CsvOptions csvOptionsOf(const Properties& properties) {
  const auto character = [&](std::string_view key, char otherwise) {
    const std::string_view text = lookup(properties, key).value_or("");
    if (!text.empty() && (text[0] & 0x80) != 0) fail("{} must be an ASCII character", key);
    return text.empty() ? otherwise : text[0];
  };
  return {character("separatorChar", ','), character("quoteChar", '"'),
          character("escapeChar", '"')};
}

CsvSplitter::CsvSplitter(CsvOptions options) : options_(options) {
  if (options_.escape == '"') options_.escape = '\\';
}

bool CsvSplitter::split(std::string_view line) {
  fields_.clear();
  unquoted_.clear();
  unquoted_.reserve(line.size());  // So that the fields in it never move.
  for (size_t at = 0; at <= line.size(); ++at) {
    const size_t size = takeSimpleField(line.substr(at));
    at = size != kNowhere ? at + size : takeAnyField(line, at);
    if (at == kNowhere) return false;
  }
  return true;
}

/// Takes a field that needs no copy, bare or wholly quoted, and gives its length.
size_t CsvSplitter::takeSimpleField(std::string_view text) {
  const bool isQuoted = text.starts_with(options_.quote);
  const char stop = isQuoted ? options_.quote : options_.separator;
  const size_t end =
      isQuoted + findAny(text.substr(isQuoted), stop, options_.quote, options_.escape);
  if (isQuoted && (end == text.size() || text[end] != options_.quote)) return kNowhere;
  const size_t size = end + isQuoted;
  if (size < text.size() && text[size] != options_.separator) return kNowhere;
  fields_.emplace_back(text.data() + isQuoted, end - isQuoted);
  return size;
}

/// Gives the place of the field's end.
size_t CsvSplitter::takeAnyField(std::string_view line, size_t at) {
  const auto [separator, quote, escape] = options_;
  const size_t start = unquoted_.size();
  bool inQuotes = false;
  bool inField = false;
  for (; at < line.size() && (inQuotes || line[at] != separator); ++at) {
    const char c = line[at];
    const bool hasNext = at + 1 < line.size();
    const bool escapesNext = (inQuotes || inField) && hasNext &&
                             (line[at + 1] == quote || (c == escape && line[at + 1] == c));
    if (c != quote && c != escape) {
      unquoted_.push_back(c);
      inField = true;
    } else if (escapesNext) {
      unquoted_.push_back(line[++at]);
      if (c == quote) inField = !inField;
    } else if (c == quote) {
      // A quote in the middle of a field is kept, unless only blanks come before it.
      if (at > 2 && line[at - 1] != separator && hasNext && line[at + 1] != separator) {
        const std::string_view sofar = std::string_view(unquoted_).substr(start);
        !sofar.empty() && trim(sofar).empty() ? unquoted_.resize(start) : unquoted_.push_back(c);
      }
      inQuotes = !inQuotes;
      inField = !inField;
    }
  }
  if (inQuotes) return kNowhere;
  fields_.push_back(std::string_view(unquoted_).substr(start));
  return at;
}

std::unique_ptr<RowDecoder> makeCsvDecoder(const FileLayout& layout,
                                           const std::vector<Column>& columns,
                                           const std::vector<uint32_t>& wanted) {
  return std::make_unique<CsvDecoder>(layout, columns, wanted);
}

std::unique_ptr<RowEncoder> makeCsvEncoder(const FileLayout& layout) {
  return std::make_unique<CsvEncoder>(layout);
}

}  // namespace hqlc

#include "runtime/formats/serde/csv.h"

#include "common/diagnostic.h"
#include "common/strings.h"
#include "common/values/text.h"
#include "runtime/formats/row_format.h"

namespace hqlc {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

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
      if (column < fields.size()) row[column] = parseText(columns_[column].type, fields[column]);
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
      text_.clear();
      appendText(text_, layout_.columns[index].type, row[index]);
      out.push_back(options_.quote);
      for (const char c : text_) {
        if (c == options_.quote || c == options_.escape) out.push_back(options_.escape);
        if (c == '\\' && doublesBackslashes_) out.push_back(c);
        out.push_back(c);
      }
      out.push_back(options_.quote);
    }
  }

 private:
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
  size_t end = isQuoted;
  while (end < text.size() && text[end] != stop && text[end] != options_.quote &&
         text[end] != options_.escape) {
    ++end;
  }
  if (isQuoted && (end == text.size() || text[end] != options_.quote)) return kNowhere;
  const size_t size = end + isQuoted;
  if (size < text.size() && text[size] != options_.separator) return kNowhere;
  fields_.push_back(text.substr(isQuoted, end - isQuoted));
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

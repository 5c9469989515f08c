#include <simdutf.h>

#include "common/diagnostic.h"
#include "common/values/text.h"
#include "runtime/formats/row_format.h"
#include "runtime/formats/serde/flat_lines.h"
#include "runtime/formats/serde/lazy_simple.h"
#include "runtime/formats/text/delimiter_index.h"

namespace hqlc {
namespace {

constexpr std::string_view kLineBreaks = "\n\r";

void appendBase64(std::string& out, std::string_view bytes) {
  const size_t start = out.size();
  out.resize(start + simdutf::base64_length_from_binary(bytes.size()));
  simdutf::binary_to_base64(bytes.data(), bytes.size(), out.data() + start);
}

[[noreturn]] void refuseValue(const Column& column, std::string_view separator) {
  const bool isLineBreak = kLineBreaks.find(separator) != std::string_view::npos;
  fail(
      "a value of column '{}' contains '{}', which would {} in a text table; declare the table "
      "with "
      "ESCAPED BY '\\\\'{}, or store it as ORC or Parquet (set hqlc.strict.text=false to write it "
      "as Hive does)",
      column.name, spelledInSql(separator), isLineBreak ? "split its row" : "shift the columns",
      isLineBreak ? " and the property 'serialization.escape.crlf'='true'" : "");
}

class LazySimpleEncoder : public RowEncoder {
 public:
  explicit LazySimpleEncoder(const FileLayout& layout)
      : RowEncoder(layout), options_(layout), printer_(options_) {}

  void encode(const Datum* row, std::string& out) override { appendRow(row, out, ""); }

  void encodeLines(const Batch& batch, Selection rows, std::string& out) override {
    if (appendQuickly(batch, rows, out)) return;
    forEachRow(layout_.columns, batch, rows, [&](const Datum* row) {
      appendRow(row, out, kLineBreaks);
      out.push_back('\n');
    });
  }

 private:
  /// Writes without looking into the values, then counts the delimiters to see if one held any.
  bool appendQuickly(const Batch& batch, Selection rows, std::string& out) const {
    if (options_.escape || options_.fieldDelimiter.size() > 1 || !areFlat(layout_.columns)) {
      return false;
    }
    const size_t start = out.size();
    const char delimiter = options_.fieldDelimiter[0];
    appendFlatLines(out, layout_.columns, batch, rows, delimiter, options_.nullText);
    if (!options_.isStrict || countDelimiters(std::string_view(out).substr(start), delimiter) ==
                                  layout_.columns.size() * rows.count) {
      return true;
    }
    out.resize(start);
    return false;
  }

  void appendRow(const Datum* row, std::string& out, std::string_view lineBreaks) {
    const std::vector<Column>& columns = layout_.columns;
    const std::string& delimiter = options_.fieldDelimiter;
    const std::string enclosing =
        std::string(lineBreaks) + (delimiter.size() == 1 ? delimiter : "");
    for (size_t index = 0; index < columns.size(); ++index) {
      const bool isLast = index + 1 == columns.size();
      const bool takesRest = isLast && options_.lastColumnTakesRest;
      const size_t start = out.size();
      printer_.append(out, columns[index], row[index], takesRest ? lineBreaks : enclosing);
      const size_t end = out.size();
      if (!isLast) out += delimiter;
      // Several bytes can also be completed by the delimiter that follows them.
      if (options_.isStrict && delimiter.size() > 1 && !takesRest &&
          out.find(delimiter, start) < end && !options_.escape) {
        refuseValue(columns[index], delimiter);
      }
    }
  }

  const LazySimpleOptions options_;
  LazySimplePrinter printer_;
};

}  // namespace

LazySimplePrinter::LazySimplePrinter(const LazySimpleOptions& options) : options_(options) {
  if (!options.escape) return;
  special_ = options.separators + *options.escape;
  if (options.escapesLineBreaks) special_ += kLineBreaks;
}

void LazySimplePrinter::append(std::string& out, const Column& column, const Datum& value,
                               std::string_view enclosing) {
  column_ = &column;
  enclosing_ = enclosing;
  appendValue(out, column.type, value, 1);
}

void LazySimplePrinter::appendValue(std::string& out, const Type& type, const Datum& value,
                                    size_t level) {
  if (value.isNull) {
    out += options_.nullText;
  } else if (type.isNested() && !options_.nestedAsJson) {
    appendMembers(out, type, NestedView(value), level);
  } else {
    appendPrimitive(out, type, value);
  }
}

void LazySimplePrinter::appendMembers(std::string& out, const Type& type, const NestedView& members,
                                      size_t level) {
  const bool isMap = type.is(TypeKind::Map);
  const char separator = options_.separator(level);
  const size_t outer = enclosing_.size();
  for (uint32_t index = 0; index < members.size(); ++index) {
    const bool isKey = isMap && index % 2 == 0;
    if (index > 0) out.push_back(isMap && !isKey ? options_.separator(level + 1) : separator);
    // Only the first separator counts between a key or a tag and its value.
    if (!type.is(TypeKind::Union)) enclosing_.push_back(separator);
    if (isKey) enclosing_.push_back(options_.separator(level + 1));
    const Type& member = memberType(type, members, index);
    appendValue(out, member, members.at(index, member), level + (isMap ? 2 : 1));
    enclosing_.resize(outer);
  }
}

void LazySimplePrinter::appendPrimitive(std::string& out, const Type& type, const Datum& value) {
  const size_t start = out.size();
  if (type.is(TypeKind::Binary) && options_.decodesBase64) {
    appendBase64(out, value.bytes());
  } else {
    appendText(out, type, value);
  }
  if (options_.escape && (type.isText() || type.isNested())) escapeFrom(out, start);
  if (options_.isStrict) requireNoSeparator(std::string_view(out).substr(start));
}

void LazySimplePrinter::escapeFrom(std::string& out, size_t start) {
  start = out.find_first_of(special_, start);
  if (start == std::string::npos) return;
  scratch_.assign(out, start);
  out.resize(start);
  for (const char c : scratch_) {
    if (special_.find(c) == std::string::npos) {
      out.push_back(c);
    } else {
      out += {*options_.escape, c == '\n' ? 'n' : c == '\r' ? 'r' : c};
    }
  }
}

void LazySimplePrinter::requireNoSeparator(std::string_view text) const {
  for (const char separator : enclosing_) {
    for (size_t at = text.find(separator); at < text.size(); at = text.find(separator, at + 1)) {
      const bool isEscaped = at > 0 && text[at - 1] == options_.escape &&
                             kLineBreaks.find(separator) == std::string_view::npos;
      if (!isEscaped) refuseValue(*column_, {&separator, 1});
    }
  }
}

std::unique_ptr<RowEncoder> makeLazySimpleEncoder(const FileLayout& layout) {
  return std::make_unique<LazySimpleEncoder>(layout);
}

}  // namespace hqlc

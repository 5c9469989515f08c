#include <simdutf.h>

#include "common/strings.h"
#include "common/values/parse.h"
#include "common/values/text.h"
#include "runtime/formats/serde/lazy_simple.h"
#include "runtime/formats/serde/map_keys.h"
#include "runtime/formats/serde/timestamp_formats.h"

namespace hqlc {
namespace {

/// Takes the pieces of a text, from separator to unescaped separator.
class Pieces {
 public:
  Pieces(std::string_view text, std::optional<char> escape) : rest_(text), escape_(escape) {}

  bool atEnd() const { return atEnd_; }
  std::string_view rest() const { return rest_; }
  std::string_view take(char separator) { return take({&separator, 1}); }
  std::string_view take(std::string_view separator) {
    const size_t end = find(separator);
    const std::string_view piece = rest_.substr(0, end);
    atEnd_ = end >= rest_.size();
    rest_.remove_prefix(atEnd_ ? rest_.size() : end + separator.size());
    return piece;
  }

 private:
  size_t find(std::string_view separator) const {
    if (!escape_) return separator.size() == 1 ? rest_.find(separator[0]) : rest_.find(separator);
    size_t at = 0;
    while (at < rest_.size() && !rest_.substr(at).starts_with(separator)) {
      at += rest_[at] == *escape_ ? 2 : 1;
    }
    return at;
  }

  std::string_view rest_;
  std::optional<char> escape_;
  bool atEnd_ = false;
};

std::string_view unescaped(std::string_view text, char escape, Arena& arena) {
  if (text.find(escape) == std::string_view::npos) return text;
  char* out = arena.allocate(text.size());
  size_t size = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    char c = text[at];
    if (c == escape && at + 1 < text.size()) {
      c = text[++at];
      c = c == 'n' ? '\n' : c == 'r' ? '\r' : c;
    }
    out[size++] = c;
  }
  return {out, size};
}

/// Hive decodes any field made of Base64's letters, however malformed, and takes others as they
/// are.
std::string_view base64OrRaw(std::string_view text, Arena& arena) {
  std::string letters;
  bool isPadding = false;
  for (const char c : text) {
    if (simdutf::base64_valid(c, simdutf::base64_default_or_url)) {
      if (!isPadding) letters.push_back(c);
    } else if (c == '=') {
      isPadding = true;
    } else if (c != ' ' && c != '\t' && c != '\r' && c != '\n') {
      return text;
    }
  }
  if (letters.size() % 4 == 1) letters.pop_back();
  if (letters.empty()) return text;
  char* out = arena.allocate(letters.size());
  return {out, simdutf::base64_to_binary(letters.data(), letters.size(), out,
                                         simdutf::base64_default_or_url)
                   .count};
}

class LazySimpleDecoder : public RowDecoder {
 public:
  LazySimpleDecoder(const FileLayout& layout, const std::vector<Column>& columns,
                    std::vector<uint32_t> wanted)
      : options_(layout), parser_(options_), columns_(columns), wanted_(std::move(wanted)) {}

  bool decode(std::string_view record, Datum* row, Arena& arena) override {
    Pieces fields(record, options_.escape);
    uint32_t passed = 0;
    for (const uint32_t column : wanted_) {
      for (; passed < column && !fields.atEnd(); ++passed) fields.take(options_.fieldDelimiter);
      if (fields.atEnd()) break;
      const bool takesRest = options_.lastColumnTakesRest && column + 1 == columns_.size();
      const std::string_view text =
          takesRest ? fields.rest() : fields.take(options_.fieldDelimiter);
      row[column] = parser_.parse(columns_[column].type, text, arena);
      ++passed;
    }
    return true;
  }

 private:
  const LazySimpleOptions options_;
  LazySimpleParser parser_;
  const std::vector<Column>& columns_;
  std::vector<uint32_t> wanted_;
};

}  // namespace

LazySimpleParser::LazySimpleParser(const LazySimpleOptions& options)
    : options_(options),
      timestampFormats_(std::make_unique<TimestampFormats>(options.timestampFormats)) {}

LazySimpleParser::~LazySimpleParser() = default;

Datum LazySimpleParser::parse(const Type& type, std::string_view text, Arena& arena, size_t level) {
  if (text == options_.nullText) return {};
  if (!type.isNested()) return parsePrimitive(type, text, arena);
  if (type.is(TypeKind::Map)) return parseMap(type, text, arena, level);
  if (type.is(TypeKind::Union)) return parseUnion(type, text, arena, level);
  const char separator = options_.separator(level);
  NestedBuilder& builder = builders_.at(level);
  Pieces pieces(text, options_.escape);
  const auto addNext = [&](const Type& member) {
    builder.add(pieces.atEnd() ? Datum() : parse(member, pieces.take(separator), arena, level + 1),
                member);
  };
  if (type.is(TypeKind::Struct)) {
    for (const Field& field : type.fields()) addNext(field.type);
  } else {
    while (!text.empty() && !pieces.atEnd()) addNext(type.element());
  }
  return builder.finish(arena);
}

Datum LazySimpleParser::parseMap(const Type& type, std::string_view text, Arena& arena,
                                 size_t level) {
  NestedBuilder& builder = builders_.at(level);
  for (Pieces entries(text, options_.escape); !text.empty() && !entries.atEnd();) {
    Pieces entry(entries.take(options_.separator(level)), options_.escape);
    const Datum key =
        parse(type.key(), entry.take(options_.separator(level + 1)), arena, level + 2);
    if (key.isNull) continue;
    builder.add(key, type.key());
    builder.add(entry.atEnd() ? Datum() : parse(type.value(), entry.rest(), arena, level + 2),
                type.value());
  }
  return withUniqueKeys(builder.finish(arena), RepeatedKey::FirstWins, arena);
}

Datum LazySimpleParser::parseUnion(const Type& type, std::string_view text, Arena& arena,
                                   size_t level) {
  Pieces pieces(text, options_.escape);
  const std::optional<int32_t> tag = parseInteger<int32_t>(pieces.take(options_.separator(level)));
  if (!tag || static_cast<size_t>(*tag) >= type.fields().size()) return {};
  const Type& alternative = type.fields()[*tag].type;
  NestedBuilder& builder = builders_.at(level);
  builder.add(Datum::of(*tag), Physical::Int32);
  builder.add(pieces.atEnd() ? Datum() : parse(alternative, pieces.rest(), arena, level + 1),
              alternative);
  return builder.finish(arena);
}

Datum LazySimpleParser::parsePrimitive(const Type& type, std::string_view text,
                                       Arena& arena) const {
  if (type.isText() && options_.escape) text = unescaped(text, *options_.escape, arena);
  if (type.is(TypeKind::Binary) && options_.decodesBase64) text = base64OrRaw(text, arena);
  if (type.is(TypeKind::Timestamp)) return timestampFormats_->parse(text);
  if (type.is(TypeKind::Boolean) && options_.extendedBooleans && text.size() == 1) {
    const size_t at = std::string_view("tT1fF0").find(text[0]);
    return at == std::string_view::npos ? Datum() : Datum::of(at < 3);
  }
  return parseText(type, text);
}

std::unique_ptr<RowDecoder> makeLazySimpleDecoder(const FileLayout& layout,
                                                  const std::vector<Column>& columns,
                                                  const std::vector<uint32_t>& wanted) {
  return std::make_unique<LazySimpleDecoder>(layout, columns, wanted);
}

}  // namespace hqlc

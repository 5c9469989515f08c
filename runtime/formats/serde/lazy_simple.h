#pragma once

#include "runtime/formats/serde/builder_stack.h"
#include "runtime/formats/serde/serde.h"

// LazySimpleSerDe, which ROW FORMAT DELIMITED stands for, and MultiDelimitSerDe. RCFile's
// ColumnarSerDe spells each field the same way.
namespace hqlc {

struct LazySimpleOptions {
  explicit LazySimpleOptions(const FileLayout& layout);

  /// Fails if the table has too few levels.
  char separator(size_t level) const;

  /// One for each level of nesting; level 0 is between columns.
  std::string separators;
  /// The first separator, or MultiDelimitSerDe's several bytes.
  std::string fieldDelimiter;
  std::string nullText;
  std::optional<char> escape;
  bool escapesLineBreaks = false;
  bool lastColumnTakesRest = false;
  bool extendedBooleans = false;
  bool decodesBase64 = true;
  /// DelimitedJSONSerDe, through which Hive feeds a script, writes nested values as JSON.
  bool nestedAsJson = false;
  bool isStrict = true;
  std::vector<std::string> timestampFormats;
};

/// With control characters as a string literal has them, such as \t and \001.
std::string spelledInSql(std::string_view text);

/// Parses one column's field.
class LazySimpleParser {
 public:
  explicit LazySimpleParser(const LazySimpleOptions& options);
  ~LazySimpleParser();

  /// The result may point into the text.
  Datum parse(const Type& type, std::string_view text, Arena& arena, size_t level = 1);

 private:
  Datum parsePrimitive(const Type& type, std::string_view text, Arena& arena) const;
  Datum parseMap(const Type& type, std::string_view text, Arena& arena, size_t level);
  Datum parseUnion(const Type& type, std::string_view text, Arena& arena, size_t level);

  const LazySimpleOptions& options_;
  std::unique_ptr<class TimestampFormats> timestampFormats_;
  BuilderStack builders_;
};

/// Prints one column's field.
class LazySimplePrinter {
 public:
  explicit LazySimplePrinter(const LazySimpleOptions& options);

  /// `enclosing` has the bytes that end the field. In strict mode a value is refused if it holds
  /// one of them unescaped, or the separator of a nested value that it is in.
  void append(std::string& out, const Column& column, const Datum& value,
              std::string_view enclosing);

 private:
  void appendValue(std::string& out, const Type& type, const Datum& value, size_t level);
  void appendMembers(std::string& out, const Type& type, const NestedView& members, size_t level);
  void appendPrimitive(std::string& out, const Type& type, const Datum& value);
  void escapeFrom(std::string& out, size_t start);
  void requireNoSeparator(std::string_view text) const;

  const LazySimpleOptions& options_;
  /// The bytes that get an escape before them.
  std::string special_;
  const Column* column_ = nullptr;
  std::string enclosing_;
  std::string scratch_;
};

std::unique_ptr<RowDecoder> makeLazySimpleDecoder(const FileLayout& layout,
                                                  const std::vector<Column>& columns,
                                                  const std::vector<uint32_t>& wanted);
std::unique_ptr<RowEncoder> makeLazySimpleEncoder(const FileLayout& layout);

}  // namespace hqlc

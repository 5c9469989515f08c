#pragma once

#include "runtime/formats/serde/serde.h"

// OpenCSVSerde. As in Hive, a record is one line, so no field holds a line break.
namespace hqlc {

struct CsvOptions {
  char separator = ',';
  char quote = '"';
  /// Hive's default, a quote, makes it read backslashes as escapes but write doubled quotes.
  char escape = '"';
};

CsvOptions csvOptionsOf(const Properties& properties);

/// Splits lines as opencsv 2.3 does, quirks included.
class CsvSplitter {
 public:
  explicit CsvSplitter(CsvOptions options);

  /// False if a quote is left open, in which case the fields are those before it.
  bool split(std::string_view line);
  /// Valid until the line goes or the next is split.
  const std::vector<std::string_view>& fields() const { return fields_; }

 private:
  size_t takeSimpleField(std::string_view text);
  size_t takeAnyField(std::string_view line, size_t at);

  CsvOptions options_;
  std::vector<std::string_view> fields_;
  std::string unquoted_;
};

std::unique_ptr<RowDecoder> makeCsvDecoder(const FileLayout& layout,
                                           const std::vector<Column>& columns,
                                           const std::vector<uint32_t>& wanted);
std::unique_ptr<RowEncoder> makeCsvEncoder(const FileLayout& layout);

}  // namespace hqlc

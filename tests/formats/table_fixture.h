#pragma once

#include <random>

#include "common/catalog/storage_formats.h"
#include "runtime/formats/file_format.h"

// Writes and reads the files of a table in any format, without a warehouse.
namespace hqlc::fixture {

using Row = std::vector<Value>;
using Lines = std::vector<std::string>;

/// From the fields of a struct type, such as "id:int,name:string".
std::vector<Column> columnsOf(std::string_view fields);

struct TableSpec {
  std::string columns;
  Properties properties;
  /// Empty for the format's own.
  std::string_view serde;
  std::string_view storedAs = "TEXTFILE";
  Properties settings;
  /// The columns of an older partition, if they differ.
  std::string storedColumns;
};

class TestTable {
 public:
  explicit TestTable(const TableSpec& spec);
  TestTable(const TestTable&) = delete;
  ~TestTable();

  const std::vector<Column>& columns() const { return columns_; }
  const FileFormat& format() const { return *format_; }

  /// The bytes of a file with these rows.
  std::string encode(const std::vector<Row>& rows) const;
  /// Replaces the table's one file, whose name has the format's extension.
  FileInfo save(std::string_view bytes);
  /// Reads split after split; `wanted` defaults to every column.
  std::vector<Row> read(std::string_view bytes, std::vector<uint32_t> wanted = {});
  /// The same, with each row's values joined by '|'.
  Lines readText(std::string_view bytes);

  Lines warnings;

 private:
  Settings settings_;
  std::vector<Column> columns_;
  std::unique_ptr<FileFormat> format_;
  std::string path_;
};

/// The message of the Error that `action` throws; empty if it throws none.
std::string errorOf(const std::function<void()>& action);

/// What random values keep to, for the formats that cannot hold everything.
struct ValueLimits {
  std::string_view letters = "abcXYZ 019,|:\"\\'";
  bool hasNulls = true;
  /// Delimited text cannot tell an array of one empty string, or of one NULL, from other values.
  bool hasBlankMembers = true;
  bool hasEmptyBytes = true;
  int64_t nanosStep = 1;
};

std::vector<Row> randomRows(std::mt19937& random, const std::vector<Column>& columns, size_t count,
                            const ValueLimits& limits = {});

/// A format with the types that it can hold.
struct FormatCase {
  std::string name;
  TableSpec spec;
  ValueLimits limits;
};

/// Every row format, SerDe and kind of compression that hqlc writes.
std::vector<FormatCase> rowFormatCases();

}  // namespace hqlc::fixture

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/settings.h"
#include "common/source.h"
#include "common/type.h"

// What a metastore holds. Names of databases, tables, columns and functions are in lower case.
// `definedAt` is set only for what a script declared, and is never stored.
namespace hqlc {

struct Column {
  std::string name;
  Type type;
  std::optional<std::string> comment;
  Span definedAt;
};

struct SortColumn {
  std::string name;
  bool descending = false;
};

struct Skew {
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> values;
  bool storedAsDirectories = false;
};

/// Hive's storage descriptor: how the files of a table or partition are laid out.
struct Storage {
  /// The columns in the files. A partition keeps those that its table had when it was made.
  std::vector<Column> columns;
  /// An absolute local path or a URI. Empty in a new record, to ask for the default place.
  std::string location;
  /// Java class names, as Hive stores them.
  std::string inputFormat;
  std::string outputFormat;
  std::string serde;
  Properties serdeProperties;
  int bucketCount = -1;
  std::vector<std::string> bucketColumns;
  std::vector<SortColumn> sortColumns;
  Skew skew;
};

struct Constraint {
  enum class Kind : uint8_t { PrimaryKey, ForeignKey, Unique, NotNull, Default, Check };

  Kind kind = Kind::PrimaryKey;
  std::string name;
  std::vector<std::string> columns;
  /// The SQL text of a DEFAULT or CHECK.
  std::string expression;
  std::string parentDatabase;
  std::string parentTable;
  std::vector<std::string> parentColumns;
  bool enabled = true;
  bool validated = false;
  bool relied = false;
};

enum class TableKind : uint8_t { Managed, External, View, MaterializedView };

struct Table {
  std::string database;
  std::string name;
  TableKind kind = TableKind::Managed;
  bool temporary = false;
  /// Only lint makes these: the table exists, but not all its columns are known.
  bool opaque = false;
  Storage storage;
  std::vector<Column> partitionKeys;
  /// As in Hive, the comment is the property "comment".
  Properties properties;
  std::vector<Constraint> constraints;
  /// A view's query as it was written, and with its names qualified and `*` expanded.
  std::string viewOriginalText;
  std::string viewExpandedText;
  std::string owner;
  int64_t createTime = 0;
  Span definedAt;

  const std::vector<Column>& columns() const { return storage.columns; }
  std::string qualifiedName() const { return database + "." + name; }
  bool isPartitioned() const { return !partitionKeys.empty(); }
};
using TablePtr = std::shared_ptr<const Table>;

/// The value that stands for NULL and for the empty string in a partition's name.
constexpr std::string_view kDefaultPartitionName = "__HIVE_DEFAULT_PARTITION__";

struct Partition {
  /// Unescaped, one for each partition key.
  std::vector<std::string> values;
  Storage storage;
  Properties properties;
  int64_t createTime = 0;
};

struct Database {
  std::string name;
  std::string comment;
  std::string location;
  std::string owner;
  std::string ownerType = "USER";
  Properties properties;
  Span definedAt;
};

/// A Java function that CREATE FUNCTION named, or a macro.
struct UserFunction {
  /// Empty for a temporary function and for a macro.
  std::string database;
  std::string name;
  std::string javaClass;
  std::vector<std::string> resources;
  /// The SQL expression that a call stands for: a macro's body, or the stand-in that the project
  /// declares for a Java function. Empty if there is none. An opaque parameter takes any type.
  std::string body;
  std::vector<Field> parameters;
  Span definedAt;
};

}  // namespace hqlc

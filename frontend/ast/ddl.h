#pragma once

#include "frontend/ast/table.h"

namespace hqlc::ast {

struct CreateDatabase {
  Name name;
  bool ifNotExists = false;
  Text comment;
  Text location;
  Clause<Property> properties;
};

/// A user, role or group.
struct Principal {
  /// "USER", "ROLE" or "GROUP".
  std::string kind;
  Name name;
};

/// Exactly one of the three changes is written.
struct AlterDatabase {
  Name name;
  Clause<Property> properties;
  std::optional<Principal> owner;
  Text location;
};

struct DropDatabase {
  Name name;
  bool ifExists = false;
  bool cascade = false;
};

struct Use {
  Name database;
};

struct CreateTable {
  QualifiedName name;
  bool temporary = false;
  /// The keyword, if written.
  Span external;
  bool transactional = false;
  bool ifNotExists = false;
  QualifiedName like;
  /// The span includes the parentheses.
  Clause<ColumnDef> columns;
  std::vector<Constraint> constraints;
  Text comment;
  Clause<ColumnDef> partitionedBy;
  std::optional<Bucketing> bucketing;
  std::optional<Skew> skew;
  Storage storage;
  Clause<Property> properties;
  /// The AS of a CTAS, before which a fix can add clauses.
  Span asKeyword;
  QueryPtr query;
};

struct CreateView {
  QualifiedName name;
  bool materialized = false;
  bool orReplace = false;
  bool ifNotExists = false;
  bool rewriteDisabled = false;
  Clause<ColumnDef> columns;
  Text comment;
  Clause<Name> partitionedOn;
  /// Only for a materialized view.
  Storage storage;
  Clause<Property> properties;
  StoredQuery definition;
};

enum class TableKind : uint8_t { Table, View, MaterializedView };

struct DropTable {
  TableKind kind = TableKind::Table;
  QualifiedName name;
  bool ifExists = false;
  bool purge = false;
};

struct Truncate {
  QualifiedName table;
  PartitionSpec partition;
  Clause<Name> columns;
};

/// The actions of ALTER TABLE and ALTER VIEW.
namespace alter {

struct Rename {
  QualifiedName to;
};

struct RenamePartition {
  PartitionSpec to;
};

struct SetProperties {
  Clause<Property> properties;
};

struct UnsetProperties {
  Clause<Property> properties;
  bool ifExists = false;
};

/// ADD COLUMNS or REPLACE COLUMNS.
struct AddColumns {
  bool replace = false;
  Clause<ColumnDef> columns;
  bool cascade = false;
};

struct ChangeColumn {
  Name oldName;
  ColumnDef column;
  std::vector<Constraint> constraints;
  bool first = false;
  Name after;
  bool cascade = false;
};

/// PARTITION COLUMN (name type)
struct ChangePartitionColumn {
  ColumnDef column;
};

struct AddPartitions {
  struct Partition {
    PartitionSpec spec;
    Text location;
  };
  bool ifNotExists = false;
  std::vector<Partition> partitions;
};

struct DropPartitions {
  bool ifExists = false;
  std::vector<PartitionSpec> partitions;
  bool purge = false;
};

struct ExchangePartition {
  PartitionSpec partition;
  /// The table that gives the partition up.
  QualifiedName source;
};

/// SET SERDE, or SET SERDEPROPERTIES, which has no `serde`.
struct SetSerde {
  Text serde;
  Clause<Property> properties;
};

struct SetFileFormat {
  FileFormat format;
};

struct SetLocation {
  Text location;
};

struct SetOwner {
  Principal owner;
};

/// CLUSTERED BY, or `INTO n BUCKETS`, which has no columns.
struct SetBucketing {
  Bucketing bucketing;
};

struct SetSkew {
  Skew skew;
};

struct SetSkewedLocations {
  struct Entry {
    ExprList values;
    Text location;
  };
  std::vector<Entry> locations;
};

struct AddConstraint {
  Constraint constraint;
};

struct DropConstraint {
  Name name;
};

/// UPDATE STATISTICS [FOR COLUMN column] SET (...)
struct UpdateStatistics {
  Name column;
  Clause<Property> properties;
};

/// ALTER VIEW ... AS
struct SetQuery {
  StoredQuery definition;
};

struct Compact {
  Text type;
  bool wait = false;
  Clause<Property> properties;
};

/// The actions that are keywords alone. TOUCH and ARCHIVE give their partition as the statement's.
enum class Simple : uint8_t {
  NotClustered,
  NotSorted,
  NotSkewed,
  NotStoredAsDirectories,
  Touch,
  Archive,
  Unarchive,
  Concatenate,
  UpdateColumns,
  EnableRewrite,
  DisableRewrite,
  Rebuild,
};

using Action = std::variant<Simple, Rename, RenamePartition, SetProperties, UnsetProperties,
                            AddColumns, ChangeColumn, ChangePartitionColumn, AddPartitions,
                            DropPartitions, ExchangePartition, SetSerde, SetFileFormat, SetLocation,
                            SetOwner, SetBucketing, SetSkew, SetSkewedLocations, AddConstraint,
                            DropConstraint, UpdateStatistics, SetQuery, Compact>;

}  // namespace alter

struct AlterTable {
  TableKind kind = TableKind::Table;
  QualifiedName name;
  PartitionSpec partition;
  Span actionSpan;
  alter::Action action;

  template <typename T>
  const T* as() const {
    return std::get_if<T>(&action);
  }
};

enum class ResourceKind : uint8_t { Jar, File, Archive };

struct CreateFunction {
  struct Resource {
    ResourceKind kind = ResourceKind::Jar;
    Text path;
  };
  QualifiedName name;
  bool temporary = false;
  Text className;
  std::vector<Resource> resources;
};

struct DropFunction {
  QualifiedName name;
  bool temporary = false;
  bool ifExists = false;
};

struct CreateMacro {
  Name name;
  std::vector<TypedName> parameters;
  StoredExpr body;
};

struct DropMacro {
  Name name;
  bool ifExists = false;
};

struct Show {
  enum class Kind : uint8_t {
    Databases,
    Tables,
    Views,
    MaterializedViews,
    Columns,
    Functions,
    Partitions,
    CreateDatabase,
    CreateTable,
    TableExtended,
    Properties,
    Conf,
    Locks,
    Compactions,
    Transactions,
  };
  Kind kind = Kind::Tables;
  /// After FROM or IN; also the subject of SHOW CREATE DATABASE and SHOW LOCKS DATABASE.
  Name database;
  QualifiedName table;
  /// The pattern, quoted or not; the key of SHOW TBLPROPERTIES and SHOW CONF.
  Text pattern;
  PartitionSpec partition;
  bool extended = false;
};

struct Describe {
  enum class Kind : uint8_t { Table, Database, Function };
  Kind kind = Kind::Table;
  bool extended = false;
  bool formatted = false;
  /// A database, like an operator such as `+`, is in `name.name`.
  QualifiedName name;
  PartitionSpec partition;
  /// A column and the way into it: field names, `$elem$`, `$key$` and `$value$`.
  std::vector<Name> column;
};

struct Analyze {
  QualifiedName table;
  PartitionSpec partition;
  bool noScan = false;
  bool forColumns = false;
  /// CACHE METADATA stands in place of COMPUTE STATISTICS.
  bool cacheMetadata = false;
  std::vector<Name> columns;
};

struct Msck {
  enum class Mode : uint8_t { Add, Drop, Sync };
  bool repair = false;
  QualifiedName table;
  std::vector<PartitionSpec> partitions;
  Mode mode = Mode::Add;
};

}  // namespace hqlc::ast

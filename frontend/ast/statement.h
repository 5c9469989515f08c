#pragma once

#include "frontend/ast/ddl.h"

namespace hqlc::ast {

struct Statement;

/// A query whose rows are the result.
struct QueryStatement {
  QueryPtr query;
};

struct Destination {
  /// Result is a bare SELECT among the branches of a multi-insert.
  enum class Kind : uint8_t { Table, Directory, Result };
  /// From INSERT to the end of the destination.
  Span span;
  Kind kind = Kind::Table;
  bool overwrite = false;
  /// INTO or OVERWRITE, with TABLE if written.
  Span modeKeywords;
  QualifiedName table;
  PartitionSpec partition;
  bool ifNotExists = false;
  Clause<Name> columns;
  bool local = false;
  /// A directory's path is the `location`.
  Storage storage;
};

struct Insert {
  struct Branch {
    Span span;
    Destination destination;
    QueryPtr query;
  };
  Clause<Cte> with;
  /// The source that two or more branches share; each is then a Select with no FROM of its own.
  /// `FROM t INSERT ... SELECT a` with one branch comes as `INSERT ... SELECT a FROM t`.
  SourcePtr from;
  std::vector<Branch> branches;
};

struct Assignment {
  Name column;
  ExprPtr value;
};

struct Update {
  QualifiedName table;
  std::vector<Assignment> assignments;
  Condition where;
};

struct Delete {
  QualifiedName table;
  Condition where;
};

struct Merge {
  struct When {
    enum class Action : uint8_t { Update, Delete, Insert };
    Span span;
    Action action = Action::Update;
    /// After AND, if any.
    ExprPtr condition;
    std::vector<Assignment> assignments;
    ExprList values;
  };
  QualifiedName table;
  Name alias;
  SourcePtr source;
  Condition on;
  std::vector<When> whens;
};

struct Load {
  bool local = false;
  Text path;
  bool overwrite = false;
  QualifiedName table;
  PartitionSpec partition;
  Text inputFormat;
  Text serde;
};

struct Export {
  QualifiedName table;
  PartitionSpec partition;
  Text path;
  /// FOR [METADATA] REPLICATION ('id')
  Text replication;
  bool metadataOnly = false;
};

struct Import {
  bool external = false;
  QualifiedName table;
  PartitionSpec partition;
  Text path;
  Text location;
};

struct Explain {
  /// In lower case, such as "extended", "analyze" or "vectorization", "only", "detail".
  std::vector<std::string> options;
  std::unique_ptr<Statement> statement;
};

struct Transaction {
  enum class Kind : uint8_t { Start, Commit, Rollback, AutocommitOn, AutocommitOff };
  Kind kind = Kind::Start;
};

/// A statement that manages a cluster and touches no rows.
struct Administration {
  enum class Kind : uint8_t {
    Authorization,  ///< Roles, GRANT, REVOKE and their SHOW forms.
    Lock,           ///< LOCK and UNLOCK.
    Workload,       ///< Resource plans, pools, triggers, mappings and KILL QUERY.
    Replication,
    AbortTransactions,
    Index,  ///< Removed in Hive 3.
    Reload,
  };
  Kind kind = Kind::Authorization;
  /// Its leading keywords in upper case, such as "CREATE ROLE" or "UNLOCK TABLE".
  std::string command;
  /// The table that it names, if any.
  QualifiedName table;
  PartitionSpec partition;
  /// The other names in it, in order.
  std::vector<Name> names;
};

// Commands of the hive CLI

/// `SET key=value`, `SET key`, `SET` or `SET -v`.
struct Set {
  /// Trimmed, with its prefix such as `hivevar:`; "-v" for `SET -v`.
  Text key;
  /// Trimmed, without comments and with its quotes, if any.
  Text value;
};

struct Reset {
  std::vector<Text> keys;
};

/// ADD, LIST or DELETE of JAR, FILE or ARCHIVE.
struct ResourceCommand {
  enum class Action : uint8_t { Add, List, Delete };
  Action action = Action::Add;
  ResourceKind kind = ResourceKind::Jar;
  std::vector<Text> paths;
};

struct Dfs {
  /// Split at white space outside quotes, which are removed.
  std::vector<Text> arguments;
};

/// `!command`
struct Shell {
  Text command;
};

struct SourceCommand {
  Text path;
};

struct Quit {};

/// A statement that an unset variable or a template hides, such as `${sql};`. Tolerant mode only.
struct OpaqueStatement {};

struct Statement {
  using Node =
      std::variant<QueryStatement, Insert, Update, Delete, Merge, Load, Export, Import,
                   CreateDatabase, AlterDatabase, DropDatabase, Use, CreateTable, CreateView,
                   AlterTable, DropTable, Truncate, CreateFunction, DropFunction, CreateMacro,
                   DropMacro, Show, Describe, Analyze, Msck, Explain, Transaction, Administration,
                   Set, Reset, ResourceCommand, Dfs, Shell, SourceCommand, Quit, OpaqueStatement>;

  Statement(Span span, Node node);
  ~Statement();

  template <typename T>
  const T* as() const {
    return std::get_if<T>(&node);
  }

  /// Without the semicolon.
  Span span;
  Node node;
  /// The unquoted names in it that Hive 3 reserves and Hive 2 does not, such as `time`.
  std::vector<Name> newlyReservedNames;
};

using StatementPtr = std::unique_ptr<Statement>;

}  // namespace hqlc::ast

#pragma once

#include "server/hiveserver2/operation.h"

// The results of java.sql.DatabaseMetaData, with the columns that JDBC lays down.
namespace hqlc::server::metadata {

/// As for LIKE, and `*` and `.*` stand for any text too. An empty one matches all.
using Pattern = std::string;

Operation::Task catalogs();
Operation::Task schemas(Pattern schema);
Operation::Task tableTypes();
/// With no types, those of every type.
Operation::Task tables(Pattern schema, Pattern table, std::vector<std::string> types);
Operation::Task columns(Pattern schema, Pattern table, Pattern column);
Operation::Task functions(Pattern function);
Operation::Task typeInfo();

/// Not patterns. An empty schema is the session's database.
struct TableName {
  std::string schema;
  std::string table;
};

Operation::Task primaryKeys(TableName name);
/// A side with no table's name matches all.
Operation::Task crossReference(TableName parent, TableName child);

}  // namespace hqlc::server::metadata

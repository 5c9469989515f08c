#pragma once

#include <set>

#include "lint-rules/context.h"

namespace hqlc::lint {

/// A CTAS into a lasting table that only filters and projects one table.
struct Copy {
  const ast::CreateTable& create;
  const BoundQuery& query;
  const Table& source;
};

std::optional<Copy> copyOf(const Context& lint);
/// Recommends CREATE TABLE LIKE and an INSERT, as a fix where the copy has every column in order.
void suggestLikeAndInsert(const Copy& copy, const Context& lint, Diagnostic& finding);
/// The query of a CTAS; null for any other statement.
const BoundQuery* ctasQueryOf(const Context& lint);

/// A branch of an INSERT into a known table.
struct TableInsert {
  const ast::Insert::Branch& written;
  const WriteBranch& branch;
  const TableTarget& target;
  const Table& table;
  /// The column that each output lands in, in order. With the wrong number of outputs, the two
  /// lists differ in length.
  std::vector<const Column*> columns;

  const std::vector<OutputColumn>& outputs() const { return branch.select.outputs; }
  bool hasRightCount() const { return !branch.targetColumns.empty(); }
  bool isKey(const Column* column) const;
};

std::vector<TableInsert> tableInsertsOf(const Context& lint);
/// Whether the output has a name that its author chose or could see.
bool isNamed(const OutputColumn& output);

/// Adds a fix that reorders the select list, if its names are those of the columns.
void suggestOrderByName(const TableInsert& insert, Diagnostic& finding);
/// Such as "day, hour".
std::string keyListOf(const Table& table);

/// The table as the statement leaves it; null if it makes or alters none.
const Table* resultingTable(const Context& lint);

/// Some of a script's tables, which stay in the set when renamed and leave it when dropped.
class TableSet {
 public:
  void add(const Table& table) { names_.insert(table.qualifiedName()); }
  void remove(const Table& table) { names_.erase(table.qualifiedName()); }
  bool contains(const Table& table) const { return names_.contains(table.qualifiedName()); }
  void follow(const BoundDdl& statement);

 private:
  std::set<std::string> names_;
};

}  // namespace hqlc::lint

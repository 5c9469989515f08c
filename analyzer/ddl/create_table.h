#pragma once

#include "analyzer/ddl/ddl_context.h"

// The parts of CREATE TABLE that views share.
namespace hqlc::ddl {

/// Binds a query whose outputs become columns, abandoning the statement if it has errors.
BoundQuery bindDefiningQuery(const ast::Query& query, const Context& context);
/// A column for each output. `rule` names the lint rule for outputs that cannot be columns.
std::vector<Column> columnsOfOutputs(const BoundQuery& query, const std::string& rule);
/// Adds hive.table.parameters.default, and then what the statement wrote.
void putTableProperties(const ast::Clause<ast::Property>& written, const ast::Text& comment,
                        Table& table, const Context& context);
/// The statement that puts the table in the catalog and fills it with the query's rows.
BoundDdl createFromQuery(Table table, TablePtr previous, BoundQuery query, const Context& context);

}  // namespace hqlc::ddl

#pragma once

#include "analyzer/ddl/ddl_context.h"

// The binders of everything but queries and DML. Each stops at the first mistake by throwing Error,
// or Abandoned.
namespace hqlc::ddl {

BoundDdl bind(const ast::CreateDatabase& create, const Context& context);
BoundDdl bind(const ast::AlterDatabase& alter, const Context& context);
BoundDdl bind(const ast::DropDatabase& drop, const Context& context);
BoundCommand bind(const ast::Use& use, const Context& context);

BoundDdl bind(const ast::CreateTable& create, const Context& context);
BoundDdl bind(const ast::CreateView& create, const Context& context);
BoundStatement::Node bind(const ast::AlterTable& alter, const Context& context);
BoundDdl bind(const ast::DropTable& drop, const Context& context);

BoundDdl bind(const ast::CreateFunction& create, const Context& context);
BoundDdl bind(const ast::DropFunction& drop, const Context& context);
BoundDdl bind(const ast::CreateMacro& create, const Context& context);
BoundDdl bind(const ast::DropMacro& drop, const Context& context);

BoundLoad bind(const ast::Load& load, const Context& context);
BoundTruncate bind(const ast::Truncate& truncate, const Context& context);
BoundAnalyze bind(const ast::Analyze& analyze, const Context& context);
BoundRepair bind(const ast::Msck& msck, const Context& context);
BoundExport bind(const ast::Export& exported, const Context& context);

BoundShow bind(const ast::Show& show, const Context& context);
BoundShow bind(const ast::Describe& describe, const Context& context);

/// The columns that `DESCRIBE table column.field` lists: a struct's fields, or the one value.
std::vector<Field> describedFields(const Table& table, const std::vector<ast::Name>& path);

}  // namespace hqlc::ddl

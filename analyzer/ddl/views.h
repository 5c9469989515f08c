#pragma once

#include "analyzer/ddl/ddl_context.h"

namespace hqlc::ddl {

/// ALTER VIEW ... AS
BoundDdl redefineView(const ast::QualifiedName& name, const ast::StoredQuery& definition,
                      const Context& context);
BoundDdl rebuildMaterializedView(const TablePtr& view, Span span, const Context& context);
/// ENABLE or DISABLE REWRITE. Only the flag is kept: hqlc never answers a query from such a view.
void setRewriteEnabled(Table& view, bool enabled, Span span, const Context& context);
/// Binds a query that the catalog keeps or that a statement implies.
BoundQuery bindQueryText(std::string_view text, Span span, const Context& context);

}  // namespace hqlc::ddl

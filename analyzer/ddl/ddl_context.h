#pragma once

#include "analyzer/analyze.h"
#include "analyzer/binder/binder.h"

// What the DDL binders share: refusals, and the resolution of names.
namespace hqlc::ddl {

struct Context : BindContext {
  const decltype(AnalyzeContext::localPath)& localPath;

  const Settings& settings() const { return session.settings; }
};

/// Stops binding with nothing more to say: the mistake is in the diagnostics already, or the
/// statement rests on something that lint does not know.
struct Abandoned : std::exception {};

/// An error that Hive gives while it compiles.
Diagnostic refusal(int code, Span span, std::string message, std::string rule = "invalid-query");
/// An error that Hive gives only when it asks the metastore for the change, so EXPLAIN passes.
Diagnostic lateRefusal(Span span, std::string message, std::string rule = "invalid-query");
[[noreturn]] void refuse(int code, Span span, std::string message,
                         std::string rule = "invalid-query");
[[noreturn]] void refuseLate(Span span, std::string message, std::string rule = "invalid-query");
void abandonOnErrors(const Context& context);

/// The database that the name is in, written or current.
std::string databaseOf(const ast::QualifiedName& name, const Context& context);
void requireDatabase(const std::string& name, Span span, const Context& context);
/// Null if there is none.
TablePtr findTable(const ast::QualifiedName& name, const Context& context);
/// An opaque table stands in for one that lint does not know.
TablePtr requireTable(const ast::QualifiedName& name, const Context& context);
/// The same for statements that learn nothing from an opaque table, which abandons them.
TablePtr requireKnownTable(const ast::QualifiedName& name, const Context& context);
/// Whether DROP of something that does not exist is an error. By default it never is.
bool mustExistToDrop(bool ifExists, const Context& context);
/// Refuses a name that the metastore would not take for a table or database.
void checkObjectName(const ast::Name& name, const Context& context);

/// A table with a new record's defaults, in a database that exists.
Table newTable(const ast::QualifiedName& name, const Context& context);
Column columnOf(const ast::ColumnDef& definition);
std::vector<Column> columnsOf(const ast::Clause<ast::ColumnDef>& definitions);
void putProperties(const ast::Clause<ast::Property>& written, Properties& properties);
std::optional<size_t> indexOfColumn(const std::vector<Column>& columns, std::string_view name);
/// Refuses a name that is not among the columns, with error 10002.
size_t requireColumn(const std::vector<Column>& columns, const ast::Name& name);
/// Whether the text may hold an unset variable or a template.
bool hasPlaceholder(std::string_view text);
/// The constant as Hive writes it into the metastore.
std::string constantText(const ast::Expr& constant, const Context& context);

}  // namespace hqlc::ddl

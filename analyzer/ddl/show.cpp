#include "analyzer/ddl/ddl.h"
#include "analyzer/ddl/partition_spec.h"
#include "common/strings.h"

namespace hqlc::ddl {
namespace {

std::optional<Type> memberType(const Type& type, const std::string& step) {
  if (type.is(TypeKind::Array) && step == "$elem$") return type.element();
  if (type.is(TypeKind::Map) && step == "$key$") return type.key();
  if (type.is(TypeKind::Map) && step == "$value$") return type.value();
  if (!type.is(TypeKind::Struct)) return std::nullopt;
  for (const Field& field : type.fields()) {
    if (equalsIgnoreCase(field.name, step)) return field.type;
  }
  return std::nullopt;
}

void bindWholePartition(const ast::PartitionSpec& written, BoundShow& bound,
                        const Context& context) {
  if (!written) return;
  bound.spec = bindPartialSpec(written, *bound.table, context);
  if (!wholeValues(bound.spec)) {
    refuse(10006, written.span, "Partition not found " + describeSpec(written), "partition-spec");
  }
  for (Partition& partition : requirePartitions(written, *bound.table, bound.spec, context)) {
    bound.partition = std::move(partition);
  }
}

/// The table of SHOW COLUMNS and SHOW TABLE EXTENDED, whose database may be in a clause of its own.
TablePtr tableIn(const ast::Name& database, ast::QualifiedName table, const Context& context) {
  if (database && table.database)
    refuse(0, database.span, "Duplicates declaration for database name");
  if (database) table.database = database;
  return requireKnownTable(table, context);
}

}  // namespace

std::vector<Field> describedFields(const Table& table, const std::vector<ast::Name>& path) {
  std::vector<Column> columns = table.columns();
  columns.insert(columns.end(), table.partitionKeys.begin(), table.partitionKeys.end());
  Type type = columns[requireColumn(columns, path[0])].type;
  for (size_t i = 1; i < path.size(); ++i) {
    const std::optional<Type> member = memberType(type, path[i].lower);
    if (!member)
      refuseLate(path[i].span, type.toString() + " has no member " + path[i].text,
                 "unresolved-column");
    type = *member;
  }
  if (type.is(TypeKind::Struct)) return type.fields();
  return {{path.back().text, type}};
}

BoundShow bind(const ast::Show& show, const Context& context) {
  using enum ast::Show::Kind;
  BoundShow bound{.database = show.database ? show.database.lower : context.session.database};
  if (show.database && !show.database.opaque)
    requireDatabase(bound.database, show.database.span, context);
  if (show.table) bound.table = tableIn(show.database, show.table, context);

  if (show.kind == Partitions) {
    if (!bound.table->isPartitioned()) {
      refuseLate(show.table.span, "Table " + bound.table->name + " is not a partitioned table",
                 "partition-spec");
    }
    bound.spec = bindPartialSpec(show.partition, *bound.table, context);
  }
  if (show.kind == TableExtended && show.partition) {
    const ast::Name name{show.pattern.span, show.pattern.value, toLower(show.pattern.value), false,
                         show.pattern.opaque};
    bound.table = tableIn(show.database, {.span = name.span, .name = name}, context);
    bindWholePartition(show.partition, bound, context);
  }
  return bound;
}

BoundShow bind(const ast::Describe& describe, const Context& context) {
  const ast::QualifiedName& name = describe.name;
  if (describe.kind == ast::Describe::Kind::Function || name.opaque()) return {};
  if (describe.kind == ast::Describe::Kind::Database) {
    requireDatabase(name.name.lower, name.span, context);
    return {.database = name.name.lower};
  }
  if (name.database) requireDatabase(name.database.lower, name.database.span, context);
  BoundShow bound{.table = requireKnownTable(name, context)};
  bindWholePartition(describe.partition, bound, context);
  if (!describe.column.empty()) describedFields(*bound.table, describe.column);
  return bound;
}

}  // namespace hqlc::ddl

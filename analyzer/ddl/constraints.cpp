#include "analyzer/ddl/constraints.h"

#include <fmt/format.h>

#include <algorithm>

namespace hqlc::ddl {
namespace {

using Kind = Constraint::Kind;

/// The metastore's columns for a name, and for the text of a DEFAULT or CHECK, are this wide.
constexpr size_t kMaxLength = 255;

[[noreturn]] void refuseConstraint(Span span, std::string_view why) {
  refuse(10326, span, fmt::format("Invalid Constraint syntax {}", why));
}

bool isKey(Kind kind) { return kind == Kind::PrimaryKey || kind == Kind::Unique; }

const Column* findColumn(const Table& table, std::string_view name) {
  for (const auto* columns : {&table.storage.columns, &table.partitionKeys}) {
    if (const auto index = indexOfColumn(*columns, name)) return &(*columns)[*index];
  }
  return nullptr;
}

std::vector<std::string> columnNames(const std::vector<ast::Name>& written, const Table& table) {
  std::vector<std::string> names;
  for (const ast::Name& name : written) {
    if (!table.opaque && findColumn(table, name.lower) == nullptr) {
      refuseLate(name.span, fmt::format("Column {} not found in {}", name.text, table.name),
                 "unresolved-column");
    }
    names.push_back(name.lower);
  }
  return names;
}

void checkOptions(const Constraint& constraint, Span span) {
  const bool isForeign = constraint.kind == Kind::ForeignKey;
  const auto refuseOption = [&](std::string_view option, std::string_view instead) {
    throw Error(refusal(isForeign ? 10325 : 10326, span,
                        fmt::format("Invalid {} syntax {} feature not supported yet",
                                    isForeign ? "Foreign Key" : "Constraint", option))
                    .withHelp(fmt::format("write {} after the constraint", instead)));
  };
  if (constraint.enabled && (isForeign || isKey(constraint.kind))) {
    refuseOption("ENABLE/ENFORCED", "DISABLE NOVALIDATE");
  }
  if (constraint.validated) refuseOption("VALIDATE", "NOVALIDATE");
}

bool isAllowedDefault(const ast::Expr& value) {
  if (const auto* cast = value.as<ast::Cast>()) return isAllowedDefault(*cast->operand);
  if (const auto* call = value.as<ast::Call>()) {
    const std::string& name = call->function.name.lower;
    return name == "current_date" || name == "current_timestamp" || name == "current_user";
  }
  if (const auto* sign = value.as<ast::Operation>(); sign && sign->op == ast::Operator::Negate) {
    return sign->operands[0]->as<ast::Literal>() != nullptr;
  }
  return value.as<ast::Literal>() != nullptr || value.as<ast::Opaque>() != nullptr;
}

void checkDefault(const ast::StoredExpr& value, const Type& columnType, const Context& context) {
  const Span span = value.expr->span;
  if (!isAllowedDefault(*value.expr)) {
    refuseConstraint(span, fmt::format("Invalid Default value: {}. DEFAULT only allows constant or "
                                       "function expressions",
                                       value.text));
  }
  const Type type = bindExpression(*value.expr, {}, context).expr->type;
  abandonOnErrors(context);
  if (type == columnType || type.is(TypeKind::Null) || type.is(TypeKind::Opaque)) return;
  refuseConstraint(span,
                   fmt::format("Invalid type: {} for default value: {}. Please make sure that "
                               "the type is compatible with column type: {}",
                               type, value.text, columnType));
}

bool callsFunction(const ast::Expr& expr, const std::function<bool(const ast::Call&)>& test) {
  const auto* call = expr.as<ast::Call>();
  bool found = call != nullptr && test(*call);
  forEachChild(expr, [&](const ast::Expr& child) { found = found || callsFunction(child, test); });
  return found;
}

void checkCheck(const ast::StoredExpr& check, const Table& table, const Context& context) {
  std::vector<Field> fields;
  for (const Column& column : table.columns()) fields.push_back({column.name, column.type});
  const Type type = bindExpression(*check.expr, fields, context).expr->type;
  const auto isAggregate = [](const ast::Call& call) {
    const FunctionDef* function = findFunction(call.function.name.lower);
    return !call.over && function != nullptr && function->kind == FunctionKind::Aggregate;
  };
  for (Diagnostic& error : context.diagnostics) {
    if (error.severity != Severity::Error) continue;
    error.code = callsFunction(*check.expr, isAggregate) ? 10128 : 10326;
    error.message = "Invalid CHECK constraint expression: " + error.message;
    error.hiveLine.clear();
  }
  abandonOnErrors(context);

  const auto isTemporary = [&](const ast::Call& call) {
    return context.catalog.function("", call.function.name.lower).has_value();
  };
  if (callsFunction(*check.expr, isTemporary)) {
    refuseConstraint(check.expr->span, "Temporary UDFs are not allowed in Check Constraints");
  }
  if (!type.is(TypeKind::Boolean) && !type.is(TypeKind::Opaque)) {
    refuseConstraint(
        check.expr->span,
        fmt::format("Only boolean type is supported for CHECK constraint. Found: {}", type));
  }
}

/// NOT NULL, DEFAULT and CHECK.
void checkValueConstraint(const ast::Constraint& written, const Constraint& constraint,
                          const Table& table, const Context& context) {
  if (table.kind == TableKind::External && isEnforced(constraint)) {
    refuseConstraint(written.span,
                     "Constraints are disallowed with External tables. Only RELY is allowed.");
  }
  for (const std::string& name : constraint.columns) {
    if (!isEnforced(constraint) || !indexOfColumn(table.partitionKeys, name)) continue;
    refuseConstraint(
        written.span,
        "NOT NULL, DEFAULT and CHECK Constraints are not allowed with partition columns.");
  }
  if (written.value.text.size() > kMaxLength) {
    refuseConstraint(written.span, "The expression is longer than 255 characters");
  }
  if (table.opaque) return;
  if (constraint.kind == Kind::Check) checkCheck(written.value, table, context);
  if (constraint.kind == Kind::Default) {
    checkDefault(written.value, findColumn(table, constraint.columns[0])->type, context);
  }
}

bool hasKeyOn(const Table& table, const std::vector<std::string>& columns) {
  return std::any_of(
      table.constraints.begin(), table.constraints.end(),
      [&](const Constraint& each) { return isKey(each.kind) && each.columns == columns; });
}

void bindForeignKey(const ast::Constraint& written, Constraint& key, const Table& table,
                    const Context& context) {
  key.parentDatabase = databaseOf(written.referencedTable, context);
  key.parentTable = written.referencedTable.name.lower;
  if (written.columns.size() != written.referencedColumns.size()) {
    refuse(10325, written.span,
           "Invalid Foreign Key syntax The number of foreign key columns should be same as number "
           "of parent key columns");
  }
  const bool isOwnParent = key.parentDatabase == table.database && key.parentTable == table.name;
  const TablePtr other = isOwnParent ? nullptr : requireTable(written.referencedTable, context);
  const Table& parent = isOwnParent ? table : *other;
  key.parentColumns = columnNames(written.referencedColumns, parent);
  if (parent.opaque || table.opaque) return;

  if (isOwnParent && key.columns == key.parentColumns) {
    refuseLate(written.span, "Cannot be both foreign key and primary/unique key on same table");
  }
  const auto haveSameType = [&](const std::string& own, const std::string& parents) {
    return findColumn(table, own)->type == findColumn(parent, parents)->type;
  };
  if (!hasKeyOn(parent, key.parentColumns) ||
      !std::equal(key.columns.begin(), key.columns.end(), key.parentColumns.begin(),
                  haveSameType)) {
    refuseLate(written.span,
               fmt::format("{} has no primary or unique key with these columns and types",
                           parent.qualifiedName()));
  }
}

bool hasConstraintNamed(const Table& table, const std::string& name) {
  return std::any_of(table.constraints.begin(), table.constraints.end(),
                     [&](const Constraint& each) { return each.name == name; });
}

/// In Hive 3 a name is unique in the whole metastore.
bool isNameTaken(const std::string& name, const Table& table, const Context& context) {
  if (hasConstraintNamed(table, name)) return true;
  if (context.tolerant) return false;
  for (const std::string& database : context.catalog.databaseNames()) {
    for (const std::string& other : context.catalog.tableNames(database)) {
      if (hasConstraintNamed(*context.catalog.table(database, other), name)) return true;
    }
  }
  return false;
}

std::string nameOf(const ast::Constraint& written, const Table& table, const Context& context) {
  if (!written.name) {
    constexpr std::string_view kPrefixes[] = {"pk", "fk", "uk", "nn", "dc", "ck"};
    return fmt::format("{}_{}_{}_{}", kPrefixes[static_cast<size_t>(written.kind)], table.name,
                       static_cast<int64_t>(context.session.now / 1'000'000),
                       table.constraints.size());
  }
  if (written.name.text.size() > kMaxLength) {
    refuseConstraint(written.name.span, "The name is longer than 255 characters");
  }
  if (isNameTaken(written.name.lower, table, context)) {
    refuseLate(written.name.span, "Constraint name already exists: " + written.name.lower);
  }
  return written.name.lower;
}

void addConstraint(const ast::Constraint& written, Table& table, const Context& context) {
  Constraint constraint{.kind = static_cast<Kind>(written.kind),
                        .expression = written.value.text,
                        .enabled = written.enable.value_or(true),
                        .validated = written.validate.value_or(false),
                        .relied = written.rely.value_or(false)};
  checkOptions(constraint, written.span);
  constraint.columns = columnNames(written.columns, table);
  if (constraint.kind == Kind::ForeignKey) {
    bindForeignKey(written, constraint, table, context);
  } else if (!isKey(constraint.kind)) {
    checkValueConstraint(written, constraint, table, context);
  }
  const auto isPrimary = [](const Constraint& each) { return each.kind == Kind::PrimaryKey; };
  if (isPrimary(constraint) &&
      std::any_of(table.constraints.begin(), table.constraints.end(), isPrimary)) {
    refuse(10332, written.span,
           "Invalid constraint definition Cannot exist more than one primary key "
           "definition for the same table");
  }
  constraint.name = nameOf(written, table, context);
  table.constraints.push_back(std::move(constraint));
}

}  // namespace

void addConstraints(std::span<const ast::Constraint> written, Table& table,
                    const Context& context) {
  // Foreign keys come last, since one may refer to a key of its own table.
  for (const bool foreign : {false, true}) {
    for (const ast::Constraint& each : written) {
      if ((each.kind == ast::Constraint::Kind::ForeignKey) == foreign)
        addConstraint(each, table, context);
    }
  }
}

bool isEnforced(const Constraint& constraint) {
  return constraint.kind == Kind::Default || constraint.kind == Kind::Check ||
         (constraint.kind == Kind::NotNull && constraint.enabled);
}

}  // namespace hqlc::ddl

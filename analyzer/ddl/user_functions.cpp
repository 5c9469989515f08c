#include <fmt/format.h>

#include <algorithm>

#include "analyzer/ddl/ddl.h"

namespace hqlc::ddl {
namespace {

std::string databaseOfFunction(const ast::QualifiedName& name, bool temporary,
                               const Context& context) {
  if (!temporary) return databaseOf(name, context);
  if (name.database) refuse(0, name.span, "A temporary function cannot have a qualified name");
  return "";
}

BoundDdl dropFunction(std::string database, const ast::Name& name, bool ifExists,
                      const Context& context) {
  if (context.catalog.function(database, name.lower)) {
    return {.changes = {DropFunction{std::move(database), name.lower}}};
  }
  if (mustExistToDrop(ifExists, context) && !context.tolerant) {
    refuse(10011, name.span, "Invalid function " + name.text);
  }
  return {};
}

/// Hive wants a macro's body to use each of its parameters.
void checkParametersAreUsed(const ast::CreateMacro& create, const BoundExpression& body) {
  std::vector<ColumnId> used;
  forEachColumn(*body.expr, [&](ColumnId column) { used.push_back(column); });
  for (size_t i = 0; i < body.columns.size(); ++i) {
    if (std::find(used.begin(), used.end(), body.columns[i]) != used.end()) continue;
    const ast::Name& name = create.parameters[i].name;
    refuse(0, name.span, fmt::format("The macro never uses its parameter {}", name.text));
  }
}

}  // namespace

BoundDdl bind(const ast::CreateFunction& create, const Context& context) {
  UserFunction function{.database = databaseOfFunction(create.name, create.temporary, context),
                        .name = create.name.name.lower,
                        .javaClass = create.className.value,
                        .definedAt = create.name.span};
  if (!create.temporary) {
    if (!create.name.opaque()) requireDatabase(function.database, create.name.span, context);
    if (!context.tolerant && context.catalog.function(function.database, function.name)) {
      refuseLate(create.name.span, fmt::format("Function {} already exists", function.name));
    }
  }
  for (const auto& resource : create.resources) function.resources.push_back(resource.path.value);
  return {.changes = {PutFunction{std::move(function)}}};
}

BoundDdl bind(const ast::DropFunction& drop, const Context& context) {
  const ast::Name& name = drop.name.name;
  std::string database = databaseOfFunction(drop.name, drop.temporary, context);
  if (!drop.name.database && findFunction(name.lower) != nullptr &&
      !context.catalog.function(database, name.lower)) {
    refuse(10301, name.span, "Cannot drop native function " + name.text);
  }
  return dropFunction(std::move(database), name, drop.ifExists, context);
}

BoundDdl bind(const ast::CreateMacro& create, const Context& context) {
  UserFunction macro{
      .name = create.name.lower, .body = create.body.text, .definedAt = create.name.span};
  for (const ast::TypedName& parameter : create.parameters) {
    const auto isSame = [&](const Field& other) { return other.name == parameter.name.lower; };
    if (std::any_of(macro.parameters.begin(), macro.parameters.end(), isSame)) {
      refuse(0, parameter.name.span, "At least one parameter name was used more than once");
    }
    macro.parameters.push_back({parameter.name.lower, parameter.type});
  }
  const BoundExpression body = bindExpression(*create.body.expr, macro.parameters, context);
  abandonOnErrors(context);
  if (anyExpr(*body.expr, [](const Expr& each) { return each.kind == ExprKind::Opaque; })) {
    macro.body.clear();
  } else {
    checkParametersAreUsed(create, body);
  }
  return {.changes = {PutFunction{std::move(macro)}}};
}

BoundDdl bind(const ast::DropMacro& drop, const Context& context) {
  return dropFunction("", drop.name, drop.ifExists, context);
}

}  // namespace hqlc::ddl

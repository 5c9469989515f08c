#include <algorithm>

#include "analyzer/optimizer/rewrites/rewrites.h"
#include "functions/origin.h"

// A scalar field of a stored struct becomes a column of the scan, which a columnar file holds
// apart. The new column is visible wherever the struct is, and NULL wherever a join pads that.
namespace hqlc {
namespace {

class FieldScanner {
 public:
  explicit FieldScanner(ColumnTable& columns) : columns_(columns) {}

  /// Its inputs have been visited.
  void visit(PlanNode& node) {
    if (auto* scan = node.as<Scan>()) {
      for (const ScanColumn& column : scan->columns) {
        if (columns_[column.id].type.is(TypeKind::Struct)) scans_[column.id] = scan;
      }
    }
    if (scans_.empty()) return;
    forEachExpr(node, [&](ExprPtr& expr) {
      expr = rewriteExpr(expr, [&](const ExprPtr& part) { return asColumn(part); });
    });
  }

 private:
  static bool readsField(const Expr& expr) {
    return expr.kind == ExprKind::Call && expr.function->origin &&
           expr.function->origin->maker == FunctionOrigin::Maker::Field &&
           expr.arguments[0]->type.is(TypeKind::Struct);
  }

  ExprPtr asColumn(const ExprPtr& expr) {
    if (expr->type.isNested() || !readsField(*expr)) return expr;
    std::vector<uint32_t> path;
    std::string name;
    const Expr* whole = expr.get();
    for (; readsField(*whole); whole = whole->arguments[0].get()) {
      path.insert(path.begin(), whole->function->origin->numbers[0]);
      name.insert(0, "." + whole->function->variant);
    }
    if (whole->kind != ExprKind::Column || !scans_.contains(whole->column)) return expr;

    std::vector<ScanColumn>& stored = scans_[whole->column]->columns;
    const auto isWhole = [&](const ScanColumn& each) { return each.id == whole->column; };
    const uint32_t index = std::find_if(stored.begin(), stored.end(), isWhole)->index;
    const auto known = std::find_if(stored.begin(), stored.end(), [&](const ScanColumn& each) {
      return each.index == index && each.path == path;
    });
    if (known != stored.end()) return columns_.reference(known->id, expr->span);
    const ColumnId id = columns_.add(columns_[whole->column].name + name, expr->type);
    stored.push_back({id, ScanColumn::Source::Field, index, std::move(path)});
    return columns_.reference(id, expr->span);
  }

  ColumnTable& columns_;
  std::unordered_map<ColumnId, Scan*> scans_;
};

}  // namespace

void scanStructFields(Workspace& workspace) {
  FieldScanner scanner(workspace.columns);
  workspace.forEachNode([&](PlanPtr& node) { scanner.visit(*node); });
}

}  // namespace hqlc

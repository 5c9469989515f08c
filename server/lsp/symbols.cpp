#include "server/lsp/symbols.h"

#include <fmt/format.h>

#include "analyzer/lineage/plan_index.h"
#include "common/strings.h"
#include "frontend/lexer/scan.h"

namespace hqlc::lsp {
namespace {

/// The word at a place, with the one that qualifies it, if any.
struct Word {
  Span span;
  std::string name;
  std::string qualifier;
  bool isCalled = false;
};

Word wordAt(const SourceFile& file, size_t offset) {
  const std::string_view text = file.text();
  const auto startOfWord = [&](size_t at) {
    while (at > 0 && syntax::isWordCharacter(text[at - 1])) --at;
    return at;
  };
  const auto beforeBacktick = [&](size_t at) {
    return at > 0 && text[at - 1] == '`' ? at - 1 : at;
  };
  const size_t begin = startOfWord(offset);
  const size_t end = syntax::endOfWord(text, offset);
  Word word{{&file, static_cast<uint32_t>(begin), static_cast<uint32_t>(end)},
            toLower(text.substr(begin, end - begin))};
  word.isCalled = syntax::charAt(text, syntax::endOfSpace(text, end)) == '(';
  if (const size_t afterDot = beforeBacktick(begin); afterDot > 0 && text[afterDot - 1] == '.') {
    const size_t last = beforeBacktick(afterDot - 1);
    word.qualifier = toLower(text.substr(startOfWord(last), last - startOfWord(last)));
  }
  return word;
}

std::string typeName(const Type& type) {
  return type.is(TypeKind::Opaque) ? "unknown type" : type.toString();
}

const Column* findColumn(const Table& table, std::string_view name) {
  for (const auto* list : {&table.columns(), &table.partitionKeys}) {
    for (const Column& column : *list) {
      if (column.name == name) return &column;
    }
  }
  return nullptr;
}

Symbol columnSymbol(Span span, const Table& table, const Column& column) {
  return {span, fmt::format("{}.{}: {}", table.qualifiedName(), column.name, typeName(column.type)),
          column.comment.value_or(""), column.definedAt ? column.definedAt : table.definedAt};
}

Symbol tableSymbol(Span span, const Table& table) {
  std::string text = fmt::format("{} {}", table.viewOriginalText.empty() ? "table" : "view",
                                 table.qualifiedName());
  for (const Column& column : table.columns())
    text += fmt::format("\n  {} {}", column.name, typeName(column.type));
  for (const Column& key : table.partitionKeys)
    text += fmt::format("\n  {} {} -- partition key", key.name, typeName(key.type));
  const auto comment = table.properties.find("comment");
  return {span, text, comment != table.properties.end() ? comment->second : "", table.definedAt};
}

class SymbolFinder {
 public:
  SymbolFinder(Word word, const BoundStatement& statement, const ScriptState& state)
      : word_(std::move(word)),
        statement_(statement),
        state_(state),
        plan_(writtenQueriesOf(statement), statement.columns) {}

  std::optional<Symbol> find() {
    for (const PlanNode* node : plan_.nodes()) {
      if (plan_.isInView(*node)) continue;
      if (std::optional<Symbol> cte = cteReadBy(*node)) return cte;
      searchExpressions(*node);
    }
    if (std::optional<Symbol> function = findCalled()) return function;
    if (expr_ != nullptr && expr_->kind == ExprKind::Column) return findOrigin();
    if (expr_ != nullptr) return Symbol{expr_->span, typeName(expr_->type)};
    if (const TablePtr table = findTable(word_.qualifier, word_.name))
      return tableSymbol(word_.span, *table);
    return findTargetColumn();
  }

 private:
  TablePtr findTable(std::string_view database, std::string_view name) const {
    return state_.catalog.table(database.empty() ? state_.session.database : database, name);
  }

  std::optional<Symbol> cteReadBy(const PlanNode& node) const {
    const auto* reference = node.as<SharedRef>();
    if (!reference || reference->source->origin != SharedPlan::Origin::Cte ||
        !node.span.contains(word_.span))
      return std::nullopt;
    std::string text = "WITH " + reference->source->name;
    for (const ColumnId id : reference->columns) {
      const ColumnInfo& column = statement_.columns[id];
      text += fmt::format("\n  {} {}", column.name, typeName(column.type));
    }
    return Symbol{node.span, text, "", reference->source->span};
  }

  /// Keeps the shortest expression around the word. Of those that share a span, the binder made the
  /// outer ones, and they come first. It also makes columns that stand where a table is named.
  void searchExpressions(const PlanNode& node) {
    const std::function<bool(const Expr&)> consider = [&](const Expr& expr) {
      const bool isInside = expr.span.contains(word_.span) && !expr.implicit;
      if (isInside && (expr_ == nullptr || expr_->span.contains(expr.span))) expr_ = &expr;
      return false;
    };
    forEachExpr(node, [&](const ExprPtr& expr) { anyExpr(*expr, consider); });
    const bool namesTable = node.as<Scan>() || node.as<SharedRef>() || node.as<OpaqueSource>();
    const bool isAround = expr_ != nullptr && expr_->span.contains(node.span);
    if (namesTable && isAround && node.span.contains(word_.span)) expr_ = nullptr;
  }

  std::optional<Symbol> findCalled() const {
    if (!word_.isCalled) return std::nullopt;
    const bool isResult = expr_ != nullptr && expr_->span.begin == word_.span.begin;
    const std::string result = isResult ? ": " + typeName(expr_->type) : "";
    const std::string& database =
        word_.qualifier.empty() ? state_.session.database : word_.qualifier;
    for (const std::string& place : {word_.qualifier, database}) {
      if (const auto own = state_.catalog.function(place, word_.name))
        return Symbol{word_.span, own->name + result, own->body, own->definedAt};
    }
    const FunctionDef* builtIn = expr_ != nullptr ? findFunction(word_.name) : nullptr;
    if (builtIn == nullptr) return std::nullopt;
    return Symbol{word_.span, std::string(builtIn->usage) + result, std::string(builtIn->summary)};
  }

  /// Follows copies back to a table, a view, or the expression that makes the column.
  Symbol findOrigin() const {
    for (ColumnId id = expr_->column;;) {
      const PlanNode* maker = plan_.makerOf(id).node;
      const TablePtr table = maker != nullptr ? tableReadBy(*maker) : nullptr;
      if (const Column* column = table ? findColumn(*table, statement_.columns[id].name) : nullptr)
        return columnSymbol(expr_->span, *table, *column);
      if (const std::optional<ColumnId> source = plan_.copiedFrom(id)) {
        id = *source;
        continue;
      }
      const Expr* definition = plan_.definitionOf(id);
      return {expr_->span, fmt::format("{}: {}", expr_->span.text(), typeName(expr_->type)), "",
              definition ? definition->span : spanOfCall(maker, id)};
    }
  }

  static Span spanOfCall(const PlanNode* maker, ColumnId id) {
    if (maker == nullptr) return {};
    if (const auto* aggregate = maker->as<Aggregate>()) {
      for (const AggregateCall& call : aggregate->calls) {
        if (call.id == id) return call.span;
      }
    }
    return maker->span;
  }

  TablePtr tableReadBy(const PlanNode& node) const {
    if (const auto* scan = node.as<Scan>()) return scan->table;
    const auto* reference = node.as<SharedRef>();
    if (!reference || reference->source->origin != SharedPlan::Origin::View) return nullptr;
    const std::vector<std::string_view> parts = split(reference->source->name, '.');
    return findTable(parts.front(), parts.back());
  }

  /// A name in PARTITION (...), in a list of columns, or after UPDATE's SET.
  std::optional<Symbol> findTargetColumn() const {
    const auto* write = statement_.as<BoundWrite>();
    const TableTarget* target = nullptr;
    for (size_t i = 0; write != nullptr && i < write->branches.size(); ++i) {
      const WriteBranch& branch = write->branches[i];
      if (branch.span.contains(word_.span) || !statement_.syntax->as<ast::Insert>())
        target = std::get_if<TableTarget>(&branch.target);
    }
    const Column* column = target != nullptr ? findColumn(*target->table, word_.name) : nullptr;
    if (column == nullptr) return std::nullopt;
    return columnSymbol(word_.span, *target->table, *column);
  }

  const Word word_;
  const BoundStatement& statement_;
  const ScriptState& state_;
  const PlanIndex plan_;
  const Expr* expr_ = nullptr;
};

}  // namespace

std::optional<Symbol> symbolAt(uint32_t offset, const BoundStatement& statement,
                               const ScriptState& state) {
  if (const auto* explain = statement.as<BoundExplain>())
    return symbolAt(offset, *explain->statement, state);
  Word word = wordAt(*statement.syntax->span.file, offset);
  if (word.name.empty()) return std::nullopt;
  return SymbolFinder(std::move(word), statement, state).find();
}

}  // namespace hqlc::lsp

#pragma once

#include <HiveParser.h>

#include <utility>

#include "frontend/ast/statement.h"
#include "frontend/lexer/lexer.h"

namespace hqlc::syntax {

constexpr size_t kMaxTreeHeight = 12000;

using P = HiveParser;
using Rule = antlr4::ParserRuleContext;

inline tok::Kind kindOf(const antlr4::Token* token) {
  return token ? tokenOf(token).kind : tok::END_OF_TEXT;
}

/// The alternative of a rule that was taken, if it is `Alternative`.
template <typename Alternative>
Alternative* taken(Rule* rule) {
  return typeid(*rule) == typeid(Alternative) ? static_cast<Alternative*>(rule) : nullptr;
}

/// Turns what the parser recognised into the AST, and refuses, by throwing Error, what the grammar
/// let through to stay LL(1). A null argument stands for an optional part, and gives an empty
/// result.
class Builder {
 public:
  explicit Builder(const TokenizedText& source) : source_(source) {}

  ast::StatementPtr wholeStatement(P::WholeStatementContext* ctx);
  ast::QueryPtr query(P::QueryExpressionContext* ctx);
  ast::ExprPtr expression(P::ExpressionContext* ctx);

 private:
  class OperatorChain;

  /// Bounds the height of the tree where a loop in the grammar builds it, as in `a + b + c ...`.
  class Deeper {
   public:
    Deeper(Builder& builder, size_t levels, Rule* where);
    ~Deeper() { depth_ -= levels_; }

   private:
    size_t& depth_;
    size_t levels_;
  };

  // names.cpp
  Span span(const antlr4::Token* token) const {
    return token ? source_.spanOf(tokenOf(token)) : Span{};
  }
  Span span(const antlr4::Token* first, const antlr4::Token* last) const {
    return source_.spanOf(tokenOf(first), tokenOf(last));
  }
  Span span(const Rule* rule) const { return rule ? span(rule->start, rule->stop) : Span{}; }
  std::string_view written(const antlr4::Token* token) const {
    return source_.textOf(tokenOf(token));
  }
  std::string written(const Rule* rule) const;
  ast::Name name(const Token& token);
  ast::Name name(P::IdentifierContext* ctx) {
    return ctx ? name(tokenOf(ctx->start)) : ast::Name{};
  }
  std::vector<ast::Name> names(const std::vector<P::IdentifierContext*>& list);
  ast::Clause<ast::Name> names(P::IdentifiersContext* ctx);
  ast::QualifiedName qualified(P::QualifiedNameContext* ctx);
  static ast::QualifiedName qualified(ast::Name database, ast::Name name);
  ast::Text text(const antlr4::Token* token) const;
  ast::Text text(P::StringValueContext* ctx) const { return text(ctx ? ctx->start : nullptr); }
  ast::Text comment(P::CommentClauseContext* ctx) const { return text(ctx ? ctx->value : nullptr); }
  /// `ifOpaque` stands in for an unset variable.
  int64_t integer(P::IntegerValueContext* ctx, int64_t ifOpaque = 1) const;
  std::vector<ast::Property> properties(const std::vector<P::PropertyContext*>& list,
                                        bool needValues = true) const;
  ast::Clause<ast::Property> properties(P::PropertiesContext* ctx, bool needValues = true) const;
  ast::Clause<ast::Property> properties(P::TablePropertiesContext* ctx) const;

  Type type(P::DataTypeContext* ctx);
  Type primitiveType(P::DataTypeContext* ctx) const;

  // operators.cpp and expressions.cpp
  /// These two may give a Star, which `expression` and `operand` refuse.
  ast::ExprPtr expressionOrStar(P::ExpressionContext* ctx);
  ast::ExprPtr termWithoutPrefixes(P::TermContext* ctx);
  ast::ExprPtr operand(P::TermContext* ctx);
  static ast::ExprPtr notStar(ast::ExprPtr expr);
  ast::ExprList expressions(const std::vector<P::ExpressionContext*>& list);
  /// The items of `(a, b)`, or the expression alone.
  ast::ExprList tupleItems(P::ExpressionContext* ctx);
  ast::ExprList tupleItems(P::TermContext* ctx);
  ast::ExprPtr primary(P::PrimaryContext* ctx);
  ast::ExprPtr parentheses(P::PrimaryContext* ctx);
  ast::ExprPtr suffix(ast::ExprPtr base, P::SuffixContext* ctx, Span whole);
  ast::Literal number(const antlr4::Token* token) const;
  ast::Literal strings(const std::vector<antlr4::Token*>& tokens) const;
  ast::Expr::Node specialForm(P::SpecialFormContext* ctx);
  ast::Expr::Node datetime(P::DatetimeFormContext* ctx);
  ast::Interval interval(P::IntervalFormContext* ctx);
  ast::Call call(ast::QualifiedName function, P::ArgumentsContext* ctx);
  static ast::Call builtIn(std::string function, Span span, ast::ExprList arguments = {});
  ast::Call timeFieldCall(std::string_view prefix, P::IdentifierContext* unit,
                          P::ExpressionContext* value);

  // windows.cpp
  ast::Window window(P::WindowSpecContext* ctx);
  ast::Window partitioning(P::PartitioningContext* ctx);
  ast::FrameBound frameBound(P::FrameBoundContext* ctx) const;
  ast::SortKey sortKey(P::SortKeyContext* ctx);
  ast::Clause<ast::SortKey> sortKeys(Rule* clause, const std::vector<P::SortKeyContext*>& keys);
  ast::Clause<ast::ExprPtr> distributionKeys(Rule* clause, P::ExpressionsContext* keys);

  // queries.cpp
  ast::Clause<ast::Cte> ctes(P::WithClauseContext* ctx);
  static ast::QueryPtr withCtes(ast::Clause<ast::Cte> with, ast::QueryPtr query);
  ast::QueryPtr queryBody(P::QueryBodyContext* ctx);
  ast::QueryPtr queryTerm(P::QueryTermContext* ctx);
  ast::QueryPtr fromFirstBranch(P::FromFirstBranchContext* ctx, ast::SourcePtr from);
  ast::QueryPtr ordered(ast::QueryPtr query, P::OrderingContext* ctx);
  ast::Select select(P::SelectBlockContext* ctx);
  void selectList(P::SelectClauseContext* ctx, ast::Select& select);
  ast::Clause<ast::Hint> hints(const antlr4::Token* token);
  ast::Transform transform(P::ScriptClauseContext* ctx);
  ast::GroupBy groupBy(P::GroupByClauseContext* ctx);
  ast::QueryPtr values(P::ValuesClauseContext* ctx);
  template <typename Context>
  ast::Condition condition(Context* ctx) {
    return ctx ? ast::Condition{span(ctx), expression(ctx->value)} : ast::Condition{};
  }

  // sources.cpp
  ast::SourcePtr from(P::FromSourceContext* ctx);
  ast::JoinStep joinStep(P::JoinStepContext* ctx);
  ast::SourcePtr source(P::SourceContext* ctx);
  ast::Source::Node sourceNode(P::SourceContext* ctx);
  std::optional<ast::TableSample> sample(P::TableSampleContext* ctx);
  ast::LateralView lateralView(P::LateralViewContext* ctx);

  // tables.cpp
  ast::PartitionSpec partition(P::PartitionSpecContext* ctx, bool allowComparisons = false);
  ast::ExprList constants(ast::ExprList values) const;
  ast::ColumnDef column(P::ColumnDefinitionContext* ctx);
  ast::ColumnDef column(P::ConstrainedColumnContext* ctx,
                        std::vector<ast::Constraint>& constraints);
  template <typename Context>
  ast::Constraint commonConstraint(Context* ctx);
  ast::Constraint constraint(P::TableConstraintContext* ctx);
  ast::Bucketing bucketing(P::BucketingClauseContext* ctx);
  ast::Skew skew(P::SkewClauseContext* ctx);
  std::optional<ast::RowFormat> rowFormat(P::RowFormatClauseContext* ctx) const;
  std::optional<ast::FileFormat> fileFormat(P::FileFormatClauseContext* ctx);
  ast::Storage storage(P::StorageClausesContext* ctx);
  ast::StoredQuery storedQuery(P::QueryExpressionContext* ctx) {
    return {query(ctx), written(ctx)};
  }

  // definitions.cpp
  ast::Statement::Node create(P::CreateStatementContext* ctx);
  ast::CreateTable createTable(P::CreateTableContext* ctx);
  template <typename Context>
  ast::CreateView createView(Context* ctx);
  ast::Statement::Node drop(P::DropStatementContext* ctx);
  ast::Statement::Node alter(P::AlterStatementContext* ctx);
  ast::alter::Action tableAction(P::TableActionContext* ctx, ast::AlterTable& alter);
  ast::alter::Action partitionAction(P::PartitionActionContext* ctx);
  ast::Principal principal(P::PrincipalContext* ctx);

  // statements.cpp
  ast::Statement::Node statement(P::StatementContext* ctx);
  ast::Statement::Node queryOrInsert(P::QueryOrInsertContext* ctx);
  ast::Insert fromFirstInsert(P::QueryTermContext* ctx);
  ast::Destination destination(P::DestinationContext* ctx);
  std::vector<ast::Assignment> assignments(const std::vector<P::AssignmentContext*>& list);
  ast::Merge merge(P::MergeContext* ctx);
  ast::Show show(P::ShowStatementContext* ctx);
  ast::Describe describe(P::DescribeStatementContext* ctx);
  ast::Msck msck(P::MsckContext* ctx);
  ast::Administration administration(P::StatementContext* ctx);

  const TokenizedText& source_;
  std::vector<ast::Name> newlyReserved_;
  size_t depth_ = 0;
};

inline ast::ExprPtr makeExpr(Span span, ast::Expr::Node node) {
  return std::make_unique<ast::Expr>(span, std::move(node));
}

inline ast::ExprList listOf(ast::ExprPtr only) {
  ast::ExprList list;
  list.push_back(std::move(only));
  return list;
}

}  // namespace hqlc::syntax

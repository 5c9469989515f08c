#pragma once

#include <string>
#include <string_view>

#include "frontend/ast/statement.h"

namespace hqlc::syntax {

/// Writes a node on each line, indented under its parent. A part that was not written is left out.
class TreeWriter {
 public:
  /// Indents what is written while it lives.
  class Level {
   public:
    explicit Level(size_t& depth) : depth_(++depth) {}
    Level(const Level&) = delete;
    ~Level() { --depth_; }

   private:
    size_t& depth_;
  };

  std::string take() { return std::move(out_); }

  void line(std::string_view label, std::string_view detail = {});
  [[nodiscard]] Level node(std::string_view label, std::string_view detail = {});
  void flag(std::string_view label, bool isSet);

  void field(std::string_view label, const ast::Name& name);
  void field(std::string_view label, const ast::QualifiedName& name);
  void field(std::string_view label, const ast::Text& text);
  void field(std::string_view label, const std::vector<ast::Name>& names);
  void field(std::string_view label, const ast::Clause<ast::Property>& properties);
  void field(std::string_view label, const ast::ExprPtr& expr);
  void field(std::string_view label, const ast::ExprList& list);
  void field(std::string_view label, const ast::Clause<ast::SortKey>& keys);
  void field(std::string_view label, const std::optional<ast::RowFormat>& format);
  void field(std::string_view label, const ast::SourcePtr& source);
  void field(std::string_view label, const ast::Clause<ast::Cte>& ctes);

  void expression(const ast::Expr& expr);
  void query(const ast::Query& query);

 private:
  void window(const ast::Window& window);
  void select(const ast::Select& select);
  void transform(const ast::Transform& transform);
  void source(const ast::Source& source);
  void table(const ast::TableSource& table);
  void lateralViews(const std::vector<ast::LateralView>& views);

  std::string out_;
  size_t depth_ = 0;
};

/// The word that an enumerator stands for, given the words in the enumeration's order.
template <typename Enum>
std::string_view wordFor(Enum value, std::initializer_list<std::string_view> words) {
  return words.begin()[static_cast<size_t>(value)];
}

std::string display(const ast::QualifiedName& name);

}  // namespace hqlc::syntax

#pragma once

#include "analyzer/binder/state.h"

// One SELECT is bound in two steps. First every expression is bound over the FROM clause, with
// aggregate and window calls set aside and replaced by their columns. Then, if the block groups,
// each part that equals a key is replaced by the key's column; an input column that is left is an
// error.
namespace hqlc::binder {

struct Grouping {
  Aggregate aggregate;
  /// GROUP BY was written.
  bool written = false;
  /// Indexes into the calls, by the hash of their arguments.
  std::unordered_multimap<size_t, size_t> callsByHash;
  /// Input columns that subqueries use, which are errors if the block aggregates without GROUP BY.
  std::vector<ExprPtr> correlatedUses;

  /// The sums that were added for avg.
  std::vector<ColumnId> impliedSums;

  bool isActive() const { return written || !aggregate.calls.empty(); }
};

struct PendingWindow {
  Window window;
  /// Its calls may use those of windows with a lower level.
  int level = 0;
  Span span;
};

struct Place;

struct QueryBlock {
  Scope scope;
  /// Where this block stands as a subquery, if it is one.
  const Place* outer = nullptr;
  const ast::Select* select = nullptr;
  std::vector<Item> items;
  /// The select list has more outputs than `items`, which lint does not know.
  bool itemsAreOpen = false;

  Grouping grouping;
  std::vector<PendingWindow> windows;
  /// The level that a window call around the expression just bound would have.
  int windowLevel = 0;
  /// A macro's parameters, and the arguments that stand for them.
  std::vector<std::pair<std::string, ExprPtr>> parameters;
  /// A name was read as an input column though an output has it too.
  bool metShadowedName = false;
};

enum class Clause : uint8_t { Select, On, Where, GroupBy, Having, Qualify, OrderBy, Other };

/// Whether a bare name may mean an output of the select list.
enum class Aliases : uint8_t { Hidden, AfterInputs, BeforeInputs };

/// What the subquery being bound has used, which decides whether Hive can rewrite it.
struct SubqueryUse {
  bool correlated = false;
  bool hasWindow = false;
  bool aggregatesWithoutKeys = false;
};

/// Where an expression stands.
struct Place {
  Binder& binder;
  QueryBlock& block;
  Clause clause = Clause::Other;
  Aliases aliases = Aliases::Hidden;
  bool inAggregate = false;
  /// The window whose call has this expression as an argument.
  const ast::Window* window = nullptr;
  /// Set in the place that a subquery has as its `outer`.
  SubqueryUse* subquery = nullptr;

  bool isAfterGrouping() const {
    return clause == Clause::Select || clause == Clause::Having || clause == Clause::Qualify ||
           clause == Clause::OrderBy;
  }
  /// Hive lets a subquery use the query around it only in these clauses, and only one level up.
  const Place* visibleOuter() const {
    const bool filters =
        clause == Clause::Where || clause == Clause::On || clause == Clause::Having;
    return filters || binder.isHive4() ? block.outer : nullptr;
  }
};

}  // namespace hqlc::binder

#include <fmt/format.h>

#include <algorithm>

#include "analyzer/binder/queries.h"

namespace hqlc::binder {
namespace {

/// A window's parts, each its own or that of the nearest named window that it extends.
struct WindowParts {
  const ast::Clause<ast::ExprPtr>* partitionBy = nullptr;
  const ast::Clause<ast::SortKey>* orderBy = nullptr;
  const ast::Frame* frame = nullptr;
};

const ast::Window* findNamedWindow(const QueryBlock& block, const ast::Name& name) {
  if (block.select == nullptr) return nullptr;
  for (const ast::NamedWindow& named : block.select->windows) {
    if (named.name.lower == name.lower) return &named.window;
  }
  return nullptr;
}

std::optional<WindowParts> gatherParts(const ast::Window& over, const Place& place) {
  WindowParts parts;
  size_t steps = 0;
  for (const ast::Window* window = &over;;) {
    if (parts.partitionBy == nullptr && window->partitionBy)
      parts.partitionBy = &window->partitionBy;
    if (parts.orderBy == nullptr && window->orderBy) parts.orderBy = &window->orderBy;
    if (parts.frame == nullptr && window->frame) parts.frame = &*window->frame;
    const ast::Name& base = window->base;
    if (!base) return parts;
    window = findNamedWindow(place.block, base);
    if (window == nullptr) {
      place.binder.error(kInvalidQuery, base.span, "no window named '{}'", base.text);
      return std::nullopt;
    }
    if (++steps > place.block.select->windows.size()) {
      place.binder.error(kInvalidQuery, base.span, "window '{}' is defined by itself", base.text);
      return std::nullopt;
    }
  }
}

Window bindKeys(const WindowParts& parts, const Place& place) {
  QueryBlock& block = place.block;
  // The aliases that Hive adds for HAVING stay visible to the keys of windows.
  const bool seesAliases = block.select != nullptr && block.select->having;
  // A key that called a function over this same window would never finish binding.
  const Override<const ast::Select*> noNamedWindows(block.select, nullptr);
  const auto bindKey = [&](const ast::Expr& key) {
    if (!seesAliases) return bindExpr(key, place);
    return bindWithAliases(key, place,
                           [&](const ExprPtr& bound) { return isGrouped(bound, block); });
  };
  Window window;
  if (parts.partitionBy != nullptr) {
    for (const ast::ExprPtr& key : *parts.partitionBy) window.partitionBy.push_back(bindKey(*key));
  }
  if (parts.orderBy == nullptr) return window;
  for (const ast::SortKey& key : *parts.orderBy) {
    window.orderBy.push_back({bindKey(*key.expr), sortOrderOf(place.binder, key)});
  }
  return window;
}

int64_t offsetOf(const ast::FrameBound& bound) {
  using enum ast::FrameBound::Kind;
  switch (bound.kind) {
    case UnboundedPreceding: return WindowFrame::kUnboundedPreceding;
    case Preceding: return -bound.offset;
    case CurrentRow: return 0;
    case Following: return bound.offset;
    case UnboundedFollowing: break;
  }
  return WindowFrame::kUnboundedFollowing;
}

bool isDistance(int64_t offset) {
  return offset != 0 && offset != WindowFrame::kUnboundedPreceding &&
         offset != WindowFrame::kUnboundedFollowing;
}

bool hasZeroOffset(const ast::FrameBound& bound) {
  using enum ast::FrameBound::Kind;
  return (bound.kind == Preceding || bound.kind == Following) && bound.offset == 0;
}

WindowFrame bindFrame(Binder& binder, const ast::Frame* written, const Window& window) {
  const bool isOrdered = !window.orderBy.empty();
  if (written == nullptr) return isOrdered ? WindowFrame{.byRange = true, .end = 0} : WindowFrame{};
  const WindowFrame frame{!written->rows, offsetOf(written->start), offsetOf(written->end)};
  if (frame.start == WindowFrame::kUnboundedFollowing ||
      frame.end == WindowFrame::kUnboundedPreceding || frame.start > frame.end) {
    binder.error(kInvalidQuery, written->span, "this frame ends before it starts");
  }
  if (hasZeroOffset(written->start) || hasZeroOffset(written->end)) {
    binder.error(kInvalidQuery, written->span, "the distance of a frame's end must be positive")
        .withHelp("write CURRENT ROW for a distance of 0");
  }
  if (!frame.byRange) return frame;
  // Without an order, all the rows of a partition are peers.
  if (!isOrdered) return {};
  if ((isDistance(frame.start) || isDistance(frame.end)) && window.orderBy.size() > 1) {
    binder.error(kInvalidQuery, written->span, "a RANGE with a distance needs a single sort key");
  }
  return frame;
}

bool sameKeys(const Window& a, const Window& b) {
  return sameExprs(a.partitionBy, b.partitionBy) &&
         std::equal(a.orderBy.begin(), a.orderBy.end(), b.orderBy.begin(), b.orderBy.end(),
                    [](const SortKey& x, const SortKey& y) {
                      return x.order == y.order && sameExpr(*x.expr, *y.expr);
                    });
}

bool sameCall(const WindowCall& a, const WindowCall& b) {
  return a.function->definition == b.function->definition && a.distinct == b.distinct &&
         a.frame == b.frame && a.frameWasWritten == b.frameWasWritten &&
         sameExprs(a.arguments, b.arguments);
}

/// The column of the call, in the block's window with the same keys if there is one.
ColumnId addCall(WindowCall call, PendingWindow pending, const Place& place) {
  std::vector<PendingWindow>& windows = place.block.windows;
  auto home = std::find_if(windows.begin(), windows.end(), [&](const PendingWindow& each) {
    return each.level == pending.level && sameKeys(each.window, pending.window);
  });
  if (home == windows.end()) home = windows.insert(home, std::move(pending));
  for (const WindowCall& earlier : home->window.calls) {
    if (sameCall(earlier, call)) return earlier.id;
  }
  call.id =
      place.binder.columns.add(std::string(call.function->definition->name), call.function->result);
  return home->window.calls.emplace_back(std::move(call)).id;
}

/// Hive ranks by the window's order, whatever the arguments.
bool ignoresArguments(std::string_view name) {
  return name == "rank" || name == "dense_rank" || name == "percent_rank" || name == "cume_dist";
}

bool takesFrame(const FunctionDef& definition) {
  return definition.kind == FunctionKind::Aggregate || definition.name == "first_value" ||
         definition.name == "last_value";
}

void checkKeyTypes(Binder& binder, const Window& window, bool hasRange) {
  const auto check = [&](const Expr& key, bool isRanged) {
    const Type& type = key.type;
    if (type.is(TypeKind::Map) || type.is(TypeKind::Union)) {
      binder.error(kInvalidQuery, key.span, "a window's key cannot be of type {}", type);
    } else if (isRanged && (type.isNested() || type.is(TypeKind::Binary))) {
      binder.error(kInvalidQuery, key.span, "a RANGE cannot be ordered by type {}", type)
          .withHelp("write a frame of ROWS");
    }
  };
  for (const ExprPtr& key : window.partitionBy) check(*key, false);
  for (const SortKey& key : window.orderBy) check(*key.expr, hasRange);
}

void checkFrameIsWhole(Binder& binder, const ast::Frame& frame, std::string_view function) {
  if (offsetOf(frame.start) == WindowFrame::kUnboundedPreceding &&
      offsetOf(frame.end) == WindowFrame::kUnboundedFollowing) {
    return;
  }
  binder.error(kInvalidQuery, frame.span, "{} works on whole partitions, so it takes no frame",
               function);
}

}  // namespace

ExprPtr bindWindowCall(const ast::Call& call, const ast::Window& over,
                       const FunctionDef& definition, Span span, const Place& place) {
  Binder& binder = place.binder;
  QueryBlock& block = place.block;
  if (!place.isAfterGrouping() || place.clause == Clause::Having || place.inAggregate) {
    binder.error(kMisplacedWindow, span, "a window function cannot stand here")
        .withHelp("compute it in a subquery, and use its alias here");
    return makeOpaque(span);
  }
  const std::optional<WindowParts> parts = gatherParts(over, place);
  if (!parts) return makeOpaque(span);

  const int levelBeside = std::exchange(block.windowLevel, 0);
  Place inside = place;
  inside.window = &over;
  WindowCall bound{
      .distinct = call.distinct, .frameWasWritten = parts->frame != nullptr, .span = span};
  if (!call.star) bound.arguments = bindArguments(call, inside);
  if (ignoresArguments(definition.name)) bound.arguments.clear();
  // Only over a window does Hive's avg skip text that is not a number.
  if (definition.name == "avg" && bound.arguments.size() == 1 &&
      bound.arguments[0]->type.isText()) {
    bound.arguments[0] = makeCast(bound.arguments[0], TypeKind::Double);
  }
  inside.window = nullptr;
  PendingWindow pending{bindKeys(*parts, inside), 0, over.span};
  pending.level = block.windowLevel;
  block.windowLevel = std::max(levelBeside, pending.level + 1);

  bound.frame = bindFrame(binder, parts->frame, pending.window);
  checkKeyTypes(binder, pending.window, takesFrame(definition) && bound.frame.byRange);
  if (call.over && parts->frame && !takesFrame(definition))
    checkFrameIsWhole(binder, *parts->frame, definition.name);
  bound.function = resolve(binder, definition, call.function.name.lower, bound.arguments, span);
  return binder.columns.reference(addCall(std::move(bound), std::move(pending), place), span);
}

ExprPtr addWindowCall(Binder& binder, PlanPtr& plan, std::string_view name, Window window) {
  WindowCall& call = window.calls.emplace_back();
  call.function = resolveBuiltIn(binder, name, call.arguments, {});
  const ColumnId id = call.id = binder.columns.add(std::string(name), call.function->result);
  plan = makePlan(std::move(window), {plan});
  return binder.columns.reference(id);
}

void checkNamedWindows(Binder& binder, const ast::Select& select) {
  std::unordered_set<std::string_view> names;
  for (const ast::NamedWindow& named : select.windows) {
    if (names.insert(named.name.lower).second) continue;
    binder.error(kInvalidQuery, named.name.span, "window '{}' is defined twice", named.name.text);
  }
}

PlanPtr addWindows(PlanPtr input, std::vector<PendingWindow> windows) {
  for (int level = 0, left = static_cast<int>(windows.size()); left > 0; ++level) {
    for (PendingWindow& pending : windows) {
      if (pending.level != level) continue;
      input = makePlan(std::move(pending.window), {std::move(input)}, pending.span);
      --left;
    }
  }
  return input;
}

SortOrder sortOrderOf(const Binder& binder, const ast::SortKey& key) {
  if (key.nulls != ast::NullOrder::Unspecified) {
    return {key.descending, key.nulls == ast::NullOrder::First};
  }
  // NULL sorts lowest up to Hive 3, and highest in Hive 4.
  return {key.descending, key.descending == binder.isHive4()};
}

}  // namespace hqlc::binder

#pragma once

#include <initializer_list>

#include "analyzer/lineage/plan_index.h"

namespace hqlc::lint {

/// Without the casts that the binder added.
const Expr& asWritten(const Expr& expr);
/// The built-in's own name, whichever alias was written; empty if it is no call.
std::string_view functionOf(const Expr& expr);
std::string_view functionOf(const FunctionPtr& function);
bool isAnyOf(std::string_view name, std::initializer_list<std::string_view> names);

/// The constant NULL, perhaps cast.
bool isNullConstant(const Expr& expr);
/// An unset variable or a template that stands as a value, or a string that holds one.
bool isUnsetValue(const Expr& expr);
/// `=` or `<=>`.
bool isEquality(const Expr& expr);
/// Each once.
std::vector<ColumnId> columnsIn(const Expr& expr);
/// The same computation on the same sources, under any aliases and with `a = b` as `b = a`.
bool saysTheSame(const Expr& a, const Expr& b, const PlanIndex& plan);

/// A number, or a text that reads as one.
std::optional<long double> numberOf(const Value& value);
bool fitsInteger(long double number, const Type& type);

}  // namespace hqlc::lint

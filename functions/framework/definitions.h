#pragma once

#include <span>

#include "functions/function.h"

// Each source file ends with a table of its functions, which registry.cpp lists.
namespace hqlc::functions {

using Resolver = BoundFunction (*)(const CallSite&);
using FunctionTable = std::span<const FunctionDef>;

/// The name is what `usage` has before its parenthesis.
constexpr FunctionDef define(FunctionKind kind, Resolver resolve, std::string_view usage,
                             std::string_view summary, FunctionExample example) {
  return {usage.substr(0, usage.find('(')), kind, resolve, usage, summary, example};
}
constexpr FunctionDef scalar(Resolver resolve, std::string_view usage, std::string_view summary,
                             FunctionExample example) {
  return define(FunctionKind::Scalar, resolve, usage, summary, example);
}
constexpr FunctionDef aggregate(Resolver resolve, std::string_view usage, std::string_view summary,
                                FunctionExample example) {
  return define(FunctionKind::Aggregate, resolve, usage, summary, example);
}
constexpr FunctionDef window(Resolver resolve, std::string_view usage, std::string_view summary,
                             FunctionExample example) {
  return define(FunctionKind::Window, resolve, usage, summary, example);
}
constexpr FunctionDef table(Resolver resolve, std::string_view usage, std::string_view summary,
                            FunctionExample example) {
  return define(FunctionKind::Table, resolve, usage, summary, example);
}
/// For what is not written as a call.
constexpr FunctionDef symbol(std::string_view name, Resolver resolve, std::string_view usage,
                             std::string_view summary, FunctionExample example) {
  return {name, FunctionKind::Scalar, resolve, usage, summary, example};
}

}  // namespace hqlc::functions

#pragma once

#include "common/diagnostic.h"
#include "functions/function.h"

// Checks of a call's arguments, with Hive's error numbers.
namespace hqlc::functions {

inline constexpr int kWrongArguments = 10014;
inline constexpr int kWrongArgumentCount = 10015;
inline constexpr int kWrongArgumentType = 10016;
inline constexpr size_t kAnyNumber = SIZE_MAX;

/// No form of the function takes these types.
[[noreturn]] void rejectArguments(const CallSite& call);
/// `wanted` completes "argument 2 of f must be ...".
[[noreturn]] void rejectArgument(const CallSite& call, size_t index, std::string_view wanted);

void requireCount(const CallSite& call, size_t fewest, size_t most, int code = kWrongArgumentCount);
inline void requireCount(const CallSite& call, size_t count) { requireCount(call, count, count); }
/// Checks the arguments from `first` on.
void requirePrimitives(const CallSite& call, size_t first = 0);
/// Takes a bare NULL too.
void requireText(const CallSite& call, size_t index);
const Type& requireKind(const CallSite& call, size_t index, TypeKind kind);

std::optional<Value> constantArgument(const CallSite& call, size_t index);
/// The argument must be a constant, and not NULL.
int64_t constantInteger(const CallSite& call, size_t index);
std::string constantText(const CallSite& call, size_t index);
/// The argument must be a constant that can be cast to the type; it may be NULL.
Value constantAs(const CallSite& call, size_t index, const Type& type);

/// One parameter of the type for each argument.
std::vector<Type> allAs(const CallSite& call, const Type& type);

}  // namespace hqlc::functions

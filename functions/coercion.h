#pragma once

#include <optional>

#include "common/type.h"

// Hive's rules for which types meet in which. Opaque meets anything in Opaque.
namespace hqlc {

/// Whether CAST may be written.
bool isCastable(const Type& from, const Type& to);
/// Whether a function takes `from` where it wants `to`.
bool isImplicitlyConvertible(const Type& from, const Type& to);
/// For the branches of CASE, IF and COALESCE, and the elements of an array.
std::optional<Type> commonType(const Type& a, const Type& b);
/// For the operands of a comparison, of IN and of a join key.
std::optional<Type> comparisonType(const Type& a, const Type& b);
/// For the columns of UNION, INTERSECT and EXCEPT.
std::optional<Type> unionType(const Type& a, const Type& b);

/// The decimal that holds every value of an integer type; a decimal is its own.
Type asDecimal(const Type& type);

}  // namespace hqlc

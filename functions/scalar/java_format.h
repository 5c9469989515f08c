#pragma once

#include <span>
#include <string>

#include "common/values/decimal.h"
#include "common/values/value.h"

// Java's two ways of formatting numbers.
namespace hqlc::functions {

/// String.format. Decimals must have been cast to DOUBLE. Throws Error for a bad format.
void appendJavaFormat(std::string& out, std::string_view format, std::span<const Type> types,
                      const Datum* values);

/// The magnitude in plain digits, with a point and `places` digits after it if there are any.
/// The number has no more places than that.
std::string plainDigits(Decimal number, int places);
/// Puts commas into the digits before the point.
void groupDigits(std::string& digits, size_t groupSize);

}  // namespace hqlc::functions

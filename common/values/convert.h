#pragma once

#include <functional>
#include <optional>

#include "common/values/value.h"

namespace hqlc {

/// Converts a value that is not NULL; the result is NULL if it has no such value. It may point into
/// the input's bytes or into the arena. Safe to call from many threads.
using Converter = std::function<Datum(const Datum&, Arena&)>;

/// What CAST does, member by member for nested types. File readers use it for schema evolution.
/// Empty if no conversion exists.
Converter findConverter(const Type& from, const Type& to);

/// As CAST reads text: a TIMESTAMP may be a date alone, and a zone after it is ignored.
std::optional<Int128> timestampFromText(std::string_view text);

}  // namespace hqlc

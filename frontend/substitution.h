#pragma once

#include "frontend/script.h"

namespace hqlc::syntax {

/// Fills in the variables of `statement.text`, which is a copy of `origin` so far.
void substituteVariables(StatementText& statement, Span origin, const VariableLookup& lookup);

/// The text that the shell would pass on for `range`. What only running the shell would tell, such
/// as `$1` or `$(date)`, becomes an opaque template.
std::string unescapeShell(Span range, ScriptOptions::Quoting quoting, SourceMap& map);

}  // namespace hqlc::syntax

#pragma once

#include <string>

namespace hqlc::fuzz {

/// Binds and optimises each statement against a catalog in memory, and runs none. It aborts on an
/// internal error, and lets any exception but Error escape. A tolerant script is only bound.
void compile(std::string script, bool tolerant);

}  // namespace hqlc::fuzz

#pragma once

#include <optional>

#include "common/diagnostic.h"

namespace hqlc::lint {

/// The file's text with the findings' fixes, or nothing if none applies. Of fixes that touch each
/// other only the first is applied, so lint the result again.
std::optional<std::string> applyFixes(const SourceFile& file, const Diagnostics& findings,
                                      Safety allowed);

}  // namespace hqlc::lint

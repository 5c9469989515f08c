#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "functions/function.h"

namespace hqlc {

/// Related functions, as the manual groups them.
struct FunctionFamily {
  std::string_view title;
  std::span<const FunctionDef> functions;
};

std::vector<FunctionFamily> functionFamilies();
/// The other names of a function.
std::vector<std::string_view> aliasesOf(std::string_view name);

}  // namespace hqlc

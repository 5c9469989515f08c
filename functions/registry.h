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

/// Whether calls on the same row share their costly part, as get_json_object's share the parse.
/// They do only if they run one after another, not in separate passes over a batch.
bool sharesWorkWithinRow(const FunctionDef& definition);

}  // namespace hqlc

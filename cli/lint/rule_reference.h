#pragma once

#include <string>
#include <string_view>

namespace hqlc::cli {

/// A line for each rule, by group.
std::string listRules();
/// In Markdown: a rule, a group, or for "all" the whole of docs/rules.md.
std::string explainRules(std::string_view name);

}  // namespace hqlc::cli

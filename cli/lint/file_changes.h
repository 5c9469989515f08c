#pragma once

#include <string>
#include <string_view>

namespace hqlc::cli {

/// As `diff -u` gives it; empty if the texts are equal.
std::string unifiedDiff(const std::string& path, std::string_view before, std::string_view after);

/// Readers see the old text or the new, never a part. Keeps the file's mode, and follows a link.
void replaceFile(const std::string& path, std::string_view text);

}  // namespace hqlc::cli

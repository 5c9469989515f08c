#pragma once

#include "cli/lint/reports.h"

// A finding is known by its file, its rule and the text of its line, never by a line number.
namespace hqlc::cli {

/// One for each finding, all different.
std::vector<std::string> fingerprintsOf(const LintedFile& file);

/// The text of a baseline at `path` that accepts these findings. What the baseline there says of
/// files that exist but were not linted is kept.
std::string baselineText(const LintedFiles& files, const std::string& path);
/// Removes the findings that the baseline at `path` accepts. Throws Error if it cannot be read.
void applyBaseline(const std::string& path, LintedFiles& files);

}  // namespace hqlc::cli

#pragma once

#include "common/diagnostic.h"
#include "driver/script_file.h"

namespace hqlc::cli {

struct LintedFile {
  Script script;
  Diagnostics findings;
};
using LintedFiles = std::vector<LintedFile>;

std::vector<std::string> reportFormats();
/// `format` is one of those.
std::string renderReport(const LintedFiles& files, std::string_view format, bool color);

}  // namespace hqlc::cli

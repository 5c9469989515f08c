#pragma once

#include "common/settings.h"
#include "driver/client.h"
#include "driver/ordered_output.h"

// Rows as the hive CLI prints them: tabs between values, and NULL.
namespace hqlc::cli {

/// Empty unless hive.cli.print.header asks for it.
std::string tabHeader(const ResultSchema& schema, const Settings& settings);
BatchFormat tabFormat(const ResultSchema& schema, const Settings& settings);

}  // namespace hqlc::cli

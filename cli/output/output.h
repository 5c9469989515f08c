#pragma once

#include <memory>

#include "common/settings.h"
#include "driver/client.h"
#include "driver/ordered_output.h"

namespace hqlc::cli {

/// The setting that --format sets.
constexpr std::string_view kFormatSetting = "hqlc.output.format";

std::vector<std::string> formatNames();

/// Prints one result in the format that the settings name. Throws Error if there is no such format.
std::unique_ptr<OrderedOutput> openOutput(const ResultSchema& schema, const Settings& settings,
                                          OrderedOutput::Write write);

}  // namespace hqlc::cli

#pragma once

#include "runtime/warehouse/paths.h"

// Facts about files, worded as Hadoop's shell words them.
namespace hqlc {

/// Such as "2024-05-01 09:30", in local time.
std::string minuteText(int64_t seconds);
/// Such as "812" or "5.7 K".
std::string roundedSize(uint64_t bytes);
/// A line of `-ls`, without the path.
std::string longListing(const FileStatus& status, bool roundsSize);

}  // namespace hqlc

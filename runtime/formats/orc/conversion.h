#pragma once

#include "common/values/convert.h"
#include "common/values/time_zone.h"

namespace hqlc::orc {

/// The offset that java.util gives an instant: before 1900, the standard one of our day.
int32_t javaOffset(const TimeZone& zone, int64_t seconds);

/// Like `fileConverter`, but by the rules of Hive's ORC reader, which are not those of CAST.
Converter findOrcConverter(const Type& from, const Type& to, std::string_view column);

}  // namespace hqlc::orc

#pragma once

#include "common/values/convert.h"

namespace hqlc::orc {

/// Like `fileConverter`, but by the rules of Hive's ORC reader, which are not those of CAST.
Converter findOrcConverter(const Type& from, const Type& to, std::string_view column);

}  // namespace hqlc::orc

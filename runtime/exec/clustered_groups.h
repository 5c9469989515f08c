#pragma once

#include <optional>

#include "runtime/exec/group_table.h"

namespace hqlc {

/// At the end of each morsel, the addresses of the groups that are complete go on as one BIGINT
/// column, and they are forgotten. Without a `key`, no group spans two morsels. With one, morsels
/// hold ranges of that integer that at most touch, so the groups strictly inside the range are
/// complete; the others are evicted, to be merged at the end.
std::unique_ptr<Relay> makeClusterFinisher(const RowLayout& layout, std::optional<size_t> key,
                                           std::function<GroupTable&(size_t worker)> tableOf);

}  // namespace hqlc

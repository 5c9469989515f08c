#pragma once

#include <functional>

namespace hqlc {

/// Runs `work` on a thread with a 256 MB stack, waits for it, and rethrows what it threw. Parser,
/// binder and optimizer recurse, so whatever runs statements needs this much.
void runOnLargeStack(const std::function<void()>& work);

}  // namespace hqlc

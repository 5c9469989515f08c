#pragma once

#include "driver/connection_options.h"
#include "server/rpc/listener.h"

namespace hqlc::server {

/// Speaks HiveServer2's protocol until a signal stops it. Each session starts from `options`.
void serveHiveServer2(const ListenOptions& listen, const ConnectionOptions& options);

}  // namespace hqlc::server

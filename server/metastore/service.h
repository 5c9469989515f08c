#pragma once

#include "driver/connection_options.h"
#include "server/rpc/listener.h"

namespace hqlc::server {

/// Speaks the Hive metastore's protocol until a signal stops it.
void serveMetastore(const ListenOptions& listen, const ConnectionOptions& options);

}  // namespace hqlc::server

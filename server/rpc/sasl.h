#pragma once

#include <string>

#include "server/rpc/channel.h"
#include "server/rpc/passwords.h"

namespace hqlc::server {

/// Runs SASL PLAIN if the client starts with it, and gives the user's name, or else an empty one.
/// Without `passwords` it lets anyone in. Throws if the client is refused.
std::string authenticate(Channel& channel, const Passwords* passwords);

}  // namespace hqlc::server

#pragma once

#include <functional>
#include <string_view>

namespace hqlc::lsp {

/// Speaks the Language Server Protocol until the client says `exit` or the input ends. Gives the
/// exit status: 0 if `shutdown` came first, else 1. It needs a large stack.
int serve(int input, const std::function<void(std::string_view)>& write);

}  // namespace hqlc::lsp

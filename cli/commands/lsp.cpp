#include <unistd.h>

#include "cli/command.h"
#include "cli/terminal.h"
#include "server/lsp/server.h"

namespace hqlc::cli {

Command lspCommand() {
  return {
      .summary = "Serve an editor over standard input and output, as a language server",
      .options = {{"--stdio", "", "Accepted because many editors pass it"}},
      .examples =
          "  Neovim: vim.lsp.config('hqlc', { cmd = { 'hqlc', 'lsp' }, filetypes = { 'sql' } })",
      .run = [](const Arguments&) { return lsp::serve(STDIN_FILENO, writeOutput); }};
}

}  // namespace hqlc::cli

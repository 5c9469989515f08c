#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "common/render_diagnostic.h"

namespace hqlc::cli {
namespace {

std::atomic<bool> outputClosed = false;

}  // namespace

void writeOutput(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(STDOUT_FILENO, text.data(), text.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) {
      outputClosed = errno == EPIPE;
      fail("cannot write to standard output: {}", std::strerror(errno));
    }
    text.remove_prefix(written);
  }
}

bool outputWasClosed() { return outputClosed; }

void writeError(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

bool usesColor(int descriptor) {
  const char* noColor = std::getenv("NO_COLOR");
  return (noColor == nullptr || *noColor == '\0') && isatty(descriptor) != 0;
}

bool movesCursor(int descriptor) {
  const char* name = std::getenv("TERM");
  return name != nullptr && std::string_view(name) != "dumb" && isatty(descriptor) != 0;
}

std::optional<size_t> terminalWidth(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return std::nullopt;
  return size.ws_col;
}

void printDiagnostic(const Diagnostic& diagnostic) {
  writeError(renderDiagnostic(diagnostic, usesColor(STDERR_FILENO)));
}

}  // namespace hqlc::cli

#include <unistd.h>

#include "cli/commands/thrift_commands.h"
#include "driver/script_file.h"
#include "runtime/warehouse/paths.h"

namespace hqlc::cli {
namespace {

/// Becomes hqlc-server, with the same command line.
[[noreturn]] void handOver() {
  const std::string program = joinPath(parentPath(realPath("/proc/self/exe")), "hqlc-server");
  std::string words = readTextFile("/proc/self/cmdline");
  std::vector<char*> arguments;
  for (size_t at = 0; at < words.size(); at = words.find('\0', at) + 1)
    arguments.push_back(&words[at]);
  arguments.push_back(nullptr);
  execv(program.c_str(), arguments.data());
  failOnFile("run", program);
}

}  // namespace

int runServe(const Arguments&) { handOver(); }
int runSchema(const Arguments&) { handOver(); }

}  // namespace hqlc::cli

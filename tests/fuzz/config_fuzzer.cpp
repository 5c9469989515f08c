// Reads any bytes as hqlc.yaml, which may only give a configuration or throw Error.

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/diagnostic.h"
#include "driver/project_config.h"
#include "fuzz/fuzz.h"

namespace hqlc::fuzz {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const int file = memfd_create("hqlc.yaml", MFD_CLOEXEC);
  require(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == static_cast<ssize_t>(size),
          "cannot write the input");
  try {
    readProjectConfig(fmt::format("/proc/self/fd/{}", file));
  } catch (const Error& error) {
    require(!error.diagnostic.message.empty(), "an error has no message");
  }
  return 0;
}

}  // namespace hqlc::fuzz

#include "driver/hadoop_shell.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "common/strings.h"

namespace hqlc {

bool isHadoopShell(std::string_view program, std::string_view firstArgument) {
  return (program == "hdfs" || program == "hadoop") &&
         (firstArgument == "dfs" || firstArgument == "fs");
}

bool isOtherProgram(const std::string& name) {
  const char* folders = std::getenv("PATH");
  struct stat self{};
  stat("/proc/self/exe", &self);
  for (const std::string_view folder : split(folders != nullptr ? folders : "", ':')) {
    const std::string path = std::string(folder.empty() ? "." : folder) + '/' + name;
    struct stat found{};
    if (stat(path.c_str(), &found) == 0 && S_ISREG(found.st_mode) &&
        access(path.c_str(), X_OK) == 0)
      return found.st_dev != self.st_dev || found.st_ino != self.st_ino;
  }
  return false;
}

}  // namespace hqlc

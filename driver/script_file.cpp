#include "driver/script_file.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "common/diagnostic.h"

namespace hqlc {
namespace {

/// Spans count bytes in 32 bits, and substitution may add some.
constexpr size_t kMaxScriptBytes = size_t{1} << 30;

std::string readToEnd(std::FILE* file, const std::string& path) {
  std::string text;
  char buffer[1 << 16];
  while (std::feof(file) == 0) {
    text.append(buffer, std::fread(buffer, 1, sizeof buffer, file));
    if (std::ferror(file) != 0) fail("cannot read {}: {}", path, std::strerror(errno));
    if (text.size() > kMaxScriptBytes) fail("cannot read {}: it is larger than 1 GB", path);
  }
  return text;
}

}  // namespace

std::string readTextFile(const std::string& path) {
  if (path == "-") return readToEnd(stdin, "standard input");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "re"),
                                                             std::fclose);
  if (!file) fail("cannot read {}: {}", path, std::strerror(errno));
  return readToEnd(file.get(), path);
}

Script readScript(const std::string& path) {
  return makeScript(path == "-" ? "<stdin>" : path, readTextFile(path));
}

Script makeScript(std::string name, std::string text) {
  return std::make_shared<const SourceFile>(std::move(name), std::move(text));
}

}  // namespace hqlc

#include "runtime/warehouse/paths.h"

#include <dirent.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>
#include <memory>

#include "common/diagnostic.h"
#include "common/strings.h"
#include "runtime/formats/input_file.h"

namespace hqlc {
namespace {

bool meansAbsent(int error) { return error == ENOENT || error == ENOTDIR; }

FileKind kindOfMode(mode_t mode) {
  if (S_ISREG(mode)) return FileKind::File;
  if (S_ISDIR(mode)) return FileKind::Folder;
  return S_ISLNK(mode) ? FileKind::Link : FileKind::Other;
}

std::string workingDirectory() {
  char buffer[PATH_MAX];
  if (getcwd(buffer, sizeof buffer) == nullptr) failOnFile("find", "the working directory");
  return buffer;
}

}  // namespace

std::string normalPath(std::string_view path) {
  if (path.find('\0') != std::string_view::npos) fail("a path cannot hold a NUL character");
  std::string normal = path.starts_with('/') ? "/" : workingDirectory();
  for (const std::string_view part : split(path, '/')) {
    if (part == "..") {
      normal = parentPath(normal);
    } else if (part != ".") {
      normal = joinPath(normal, part);
    }
  }
  return normal;
}

std::string realPath(const std::string& path) {
  char buffer[PATH_MAX];
  return realpath(path.c_str(), buffer) != nullptr ? buffer : realEntryPath(path);
}

std::string realEntryPath(const std::string& path) {
  return path.size() <= 1 ? path : joinPath(realPath(parentPath(path)), baseName(path));
}

std::string joinPath(std::string_view folder, std::string_view name) {
  std::string path(folder);
  if (!name.empty() && !folder.ends_with('/')) path += '/';
  return path += name;
}

std::string parentPath(std::string_view path) {
  const size_t slash = path.rfind('/');
  return std::string(slash == 0 || slash == std::string_view::npos ? "/" : path.substr(0, slash));
}

std::string_view baseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool isWithin(std::string_view path, std::string_view folder) {
  return !folder.empty() && path.starts_with(folder) &&
         (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

std::string_view relativePath(std::string_view path, std::string_view folder) {
  path.remove_prefix(folder.size());
  return path.substr(path.starts_with('/') ? 1 : 0);
}

bool isHiddenName(std::string_view name) { return name.starts_with('.') || name.starts_with('_'); }

FileStatus statusOf(const std::string& path, Links links) {
  struct stat found{};
  if ((links == Links::Follow ? stat(path.c_str(), &found) : lstat(path.c_str(), &found)) != 0) {
    if (meansAbsent(errno)) return {};
    failOnFile("look at", path);
  }
  return {.kind = kindOfMode(found.st_mode),
          .size = static_cast<uint64_t>(found.st_size),
          .mode = found.st_mode & 07777,
          .user = found.st_uid,
          .group = found.st_gid,
          .modified = found.st_mtime};
}

std::vector<std::string> namesIn(const std::string& folder) {
  std::vector<std::string> names;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
  if (!listing) {
    if (meansAbsent(errno)) return names;
    failOnFile("list", folder);
  }
  for (errno = 0; const dirent* entry = readdir(listing.get()); errno = 0) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  if (errno != 0) failOnFile("list", folder);
  std::sort(names.begin(), names.end());
  return names;
}

std::vector<std::string> expandGlob(const std::string& pattern) {
  if (statusOf(pattern, Links::Keep).exists()) return {pattern};
  glob_t matches{};
  glob(pattern.c_str(), GLOB_BRACE | GLOB_NOSORT, nullptr, &matches);
  std::vector<std::string> paths(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  globfree(&matches);
  // The pattern `.*` must not reach the folder itself or its parent.
  std::erase_if(paths, [](const std::string& path) { return path != normalPath(path); });
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

std::optional<std::string> readFile(const std::string& path) {
  const FileStatus status = statusOf(path);
  if (!status.exists()) return std::nullopt;
  return InputFile(path).head(status.size);
}

void failOnFile(std::string_view action, std::string_view path) {
  const std::string_view cause = std::strerror(errno);
  fail("cannot {} {}: {}", action, path, cause);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

}  // namespace hqlc

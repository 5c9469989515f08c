#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Paths as text, and looking at files. Whatever changes a file goes through FileSystem.
// Paths are absolute and normal unless a function says otherwise.
namespace hqlc {

/// Resolves `.`, `..` and doubled slashes by the text alone, as Hadoop does. A relative path is
/// taken from the working directory.
std::string normalPath(std::string_view path);
/// Resolves the symbolic links in as much of the path as exists.
std::string realPath(const std::string& path);
/// The same, but a link at the end stands for itself: the path to move or remove.
std::string realEntryPath(const std::string& path);

std::string joinPath(std::string_view folder, std::string_view name);
/// The root is its own parent.
std::string parentPath(std::string_view path);
std::string_view baseName(std::string_view path);
/// Whether the path is the folder or lies below it.
bool isWithin(std::string_view path, std::string_view folder);
/// What follows the folder in a path within it; empty for the folder itself.
std::string_view relativePath(std::string_view path, std::string_view folder);
/// Hadoop takes no file whose name starts with `.` or `_` for data.
bool isHiddenName(std::string_view name);

enum class FileKind : uint8_t { Absent, File, Folder, Link, Other };
enum class Links : uint8_t { Follow, Keep };

struct FileStatus {
  FileKind kind = FileKind::Absent;
  uint64_t size = 0;
  uint32_t mode = 0;
  uint32_t user = 0;
  uint32_t group = 0;
  int64_t modified = 0;

  bool exists() const { return kind != FileKind::Absent; }
  bool isFolder() const { return kind == FileKind::Folder; }
};

/// Throws if it cannot tell, as when a folder may not be searched.
FileStatus statusOf(const std::string& path, Links links = Links::Follow);
/// Sorted. Empty if there is no such folder.
std::vector<std::string> namesIn(const std::string& folder);
/// The paths that match Hadoop's `*`, `?`, `[...]` and `{a,b}`, sorted. A path that exists as it is
/// written stands for itself.
std::vector<std::string> expandGlob(const std::string& pattern);
/// The whole of a small file, or null if there is none.
std::optional<std::string> readFile(const std::string& path);

/// Fails with "cannot ACTION PATH: " and the cause in errno.
[[noreturn]] void failOnFile(std::string_view action, std::string_view path);

/// Closes a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept { std::swap(number_, other.number_); }
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }

 private:
  int number_ = -1;
};

}  // namespace hqlc

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/diagnostic.h"
#include "common/memory.h"

namespace hqlc {

/// An open file that any thread may read at any offset. Errors name it.
class InputFile {
 public:
  InputFile() = default;
  explicit InputFile(std::string path);
  InputFile(InputFile&& other) noexcept { *this = std::move(other); }
  InputFile& operator=(InputFile&& other) noexcept;
  ~InputFile();

  /// Opens `path` in place of the current file, unless it is that file.
  void reopen(const std::string& path);
  const std::string& path() const { return path_; }

  /// Fewer than `size` bytes only at the end of the file.
  size_t readUpTo(uint64_t offset, char* out, size_t size) const;
  /// Fails if the file ends first.
  void read(uint64_t offset, char* out, size_t size) const;
  /// The same, into a buffer that grows as needed.
  std::string_view read(uint64_t offset, size_t size, Block& buffer) const;
  /// The first `size` bytes, or all of a shorter file.
  std::string head(size_t size) const;

 private:
  std::string path_;
  int descriptor_ = -1;
};

/// Puts "cannot read PATH: " before the error's message, unless it names the file already.
[[noreturn]] void rethrowNamingFile(Error& error, std::string_view path);

/// Runs `work`, so that decoders may fail without knowing which file they are reading.
template <typename Work>
decltype(auto) namingFile(std::string_view path, Work&& work) {
  try {
    return work();
  } catch (Error& error) {
    rethrowNamingFile(error, path);
  }
}

}  // namespace hqlc

#include "runtime/formats/input_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace hqlc {

InputFile::InputFile(std::string path)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail("cannot read {}: {}", path_, std::strerror(errno));
}

InputFile& InputFile::operator=(InputFile&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

InputFile::~InputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void InputFile::reopen(const std::string& path) {
  if (descriptor_ < 0 || path != path_) *this = InputFile(path);
}

size_t InputFile::readUpTo(uint64_t offset, char* out, size_t size) const {
  size_t done = 0;
  while (done < size) {
    const ssize_t count =
        ::pread(descriptor_, out + done, size - done, static_cast<off_t>(offset + done));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail("cannot read {}: {}", path_, std::strerror(errno));
    if (count > 0) done += count;
  }
  return done;
}

void InputFile::read(uint64_t offset, char* out, size_t size) const {
  if (readUpTo(offset, out, size) < size) {
    fail("cannot read {}: the file is cut short before byte {}", path_, offset + size);
  }
}

std::string_view InputFile::read(uint64_t offset, size_t size, Block& buffer) const {
  buffer.reserve(size);
  read(offset, buffer.data(), size);
  return {buffer.data(), size};
}

std::string InputFile::head(size_t size) const {
  std::string bytes(size, '\0');
  bytes.resize(readUpTo(0, bytes.data(), size));
  return bytes;
}

void rethrowNamingFile(Error& error, std::string_view path) {
  std::string& message = error.diagnostic.message;
  if (message.find(path) == std::string::npos) {
    message = "cannot read " + std::string(path) + ": " + message;
  }
  throw std::move(error);
}

}  // namespace hqlc

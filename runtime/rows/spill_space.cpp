#include "runtime/rows/spill_space.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "common/diagnostic.h"
#include "common/memory.h"

namespace hqlc {

ScratchFile::ScratchFile(const std::string& folder) : folder_(folder) {
  std::string name = folder + "/spill-XXXXXX";
  descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) fail("cannot make a temporary file in {}: {}", folder, std::strerror(errno));
  unlink(name.c_str());
}

ScratchFile::~ScratchFile() { close(descriptor_); }

std::string ScratchFile::path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

uint64_t ScratchFile::size() const { return lseek(descriptor_, 0, SEEK_END); }

void ScratchFile::write(uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t done =
        pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (done < 0) fail("cannot write a temporary file in {}: {}", folder_, std::strerror(errno));
    bytes.remove_prefix(done);
    offset += done;
  }
}

void ScratchFile::read(uint64_t offset, char* target, size_t bytes) const {
  for (size_t at = 0; at < bytes;) {
    const ssize_t done =
        pread(descriptor_, target + at, bytes - at, static_cast<off_t>(offset + at));
    if (done <= 0) fail("cannot read a temporary file in {}: {}", folder_, std::strerror(errno));
    at += done;
  }
}

SpillSpace::SpillSpace(std::function<std::string()> folder, bool forced)
    : folder_(std::move(folder)), forced_(forced) {}

bool SpillSpace::shouldSpill() const { return forced_ || memory::isTight(); }

const ScratchFile& SpillSpace::file() {
  const std::lock_guard lock(mutex_);
  if (!file_) file_ = std::make_unique<ScratchFile>(folder_());
  return *file_;
}

}  // namespace hqlc

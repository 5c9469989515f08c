#include "runtime/warehouse/locks.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "runtime/scheduler.h"

namespace hqlc {
namespace {

// The bytes of the file that are locked. Readers pass the gate on their way in, so a writer that
// closes it is not starved by readers that overlap.
constexpr int kWriter = 0;
constexpr int kGate = 1;
constexpr int kFiles = 2;

constexpr useconds_t kShortestWait = 100;
constexpr useconds_t kLongestWait = 5000;
/// About five seconds.
constexpr size_t kSilentWaits = 1000;

}  // namespace

Locks::Locks(std::string path, std::function<void(std::string)> warn)
    : path_(std::move(path)),
      warn_(std::move(warn)),
      file_(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  writable_ = static_cast<bool>(file_);
  if (writable_) return;
  if (errno != EACCES && errno != EROFS && errno != EPERM) failOnFile("open", path_);
  file_ = Descriptor(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file_ && errno != ENOENT) failOnFile("open", path_);
}

bool Locks::isStale() const {
  struct stat status{};
  return file_ && fstat(file_.get(), &status) == 0 && status.st_nlink == 0;
}

bool Locks::set(short type, int first, int count) const noexcept {
  struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = first, .l_len = count};
  return !file_ || fcntl(file_.get(), F_OFD_SETLK, &range) == 0;
}

void Locks::acquire(short type, int first, int count) const {
  size_t waits = 0;
  for (useconds_t wait = kShortestWait; !set(type, first, count);
       wait = std::min(2 * wait, kLongestWait)) {
    if (errno != EAGAIN && errno != EACCES) failOnFile("lock", path_);
    checkCancelled();
    if (++waits == kSilentWaits) warn_("waiting for another connection's statement to end");
    usleep(wait);
  }
}

void Locks::takeWritersTurn() { acquire(F_WRLCK, kWriter, 1); }

void Locks::shareFiles() {
  acquire(F_RDLCK, kGate, 2);
  set(F_UNLCK, kGate, 1);
}

void Locks::ownFiles() {
  acquire(F_WRLCK, kGate, 1);
  acquire(F_WRLCK, kFiles, 1);
}

void Locks::releaseFiles() noexcept { set(F_UNLCK, kGate, 2); }

void Locks::releaseAll() noexcept { set(F_UNLCK, kWriter, 3); }

}  // namespace hqlc

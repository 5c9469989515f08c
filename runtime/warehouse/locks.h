#pragma once

#include <functional>

#include "runtime/warehouse/paths.h"

namespace hqlc {

/// What keeps connections apart, in one process or many. The kernel frees a dead holder's locks.
/// Waiting can be cancelled, and the user is told of a long wait.
class Locks {
 public:
  /// Where the file cannot be made or written, only reading can be locked.
  Locks(std::string path, std::function<void(std::string)> warn);

  bool isWritable() const { return writable_; }
  /// Whether someone has removed the file since it was opened.
  bool isStale() const;

  /// One writer at a time; readers carry on.
  void takeWritersTurn();
  /// While it is held nobody moves files.
  void shareFiles();
  /// Waits for the readers that there are, and keeps new ones waiting.
  void ownFiles();
  void releaseFiles() noexcept;
  void releaseAll() noexcept;

 private:
  bool set(short type, int first, int count) const noexcept;
  void acquire(short type, int first, int count) const;

  std::string path_;
  std::function<void(std::string)> warn_;
  Descriptor file_;
  bool writable_ = false;
};

}  // namespace hqlc

#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

namespace hqlc {

/// A file that only its owner can read and that has no name, so it cannot outlive the process.
class ScratchFile {
 public:
  explicit ScratchFile(const std::string& folder);
  ~ScratchFile();
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  int descriptor() const { return descriptor_; }
  /// A name under which this process can open it.
  std::string path() const;
  uint64_t size() const;
  void write(uint64_t offset, std::string_view bytes) const;
  void read(uint64_t offset, char* target, size_t bytes) const;

 private:
  std::string folder_;
  int descriptor_;
};

/// Where the row stores of one statement put the pages that memory cannot hold.
class SpillSpace {
 public:
  /// `forced` spills whatever can be spilled, to test those paths on small data.
  SpillSpace(std::function<std::string()> folder, bool forced);

  bool isForced() const { return forced_; }
  bool shouldSpill() const;
  /// Room for `bytes`, as an offset into `file`.
  uint64_t reserve(size_t bytes) { return end_.fetch_add(bytes); }
  const ScratchFile& file();

 private:
  std::function<std::string()> folder_;
  bool forced_;
  std::mutex mutex_;
  std::unique_ptr<ScratchFile> file_;
  std::atomic<uint64_t> end_ = 0;
};

}  // namespace hqlc

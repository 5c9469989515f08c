#pragma once

#include "runtime/formats/file_format.h"
#include "runtime/warehouse/file_system.h"

namespace hqlc {

/// A new file that is written from start to end. It holds no descriptor between writes, so any
/// number may be open. For one thread at a time.
class StagedFile : public OutputStream {
 public:
  StagedFile(FileSystem& fileSystem, std::string path)
      : fileSystem_(fileSystem), path_(std::move(path)) {}

  void write(std::string_view bytes) override;
  size_t bufferedBytes() const { return buffer_.size(); }
  /// Writes out the buffer and frees it.
  void flush();
  /// Afterwards the file exists, even if nothing was written.
  void finish();

  const std::string& path() const { return path_; }
  uint64_t size() const { return written_ + buffer_.size(); }

 private:
  void append(std::string_view bytes);

  FileSystem& fileSystem_;
  std::string path_;
  std::string buffer_;
  uint64_t written_ = 0;
};

}  // namespace hqlc

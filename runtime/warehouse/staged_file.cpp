#include "runtime/warehouse/staged_file.h"

namespace hqlc {
namespace {

constexpr size_t kBufferBytes = 64 << 10;

}  // namespace

void StagedFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() > kBufferBytes) flush();
  if (bytes.size() > kBufferBytes) {
    append(bytes);
  } else {
    buffer_ += bytes;
  }
}

void StagedFile::flush() {
  if (!buffer_.empty()) append(buffer_);
  std::string().swap(buffer_);
}

void StagedFile::finish() {
  if (size() == 0) return append("");
  flush();
  markAsWritten(path_, written_);
  fileSystem_.startWriteBack(path_);
}

void StagedFile::append(std::string_view bytes) {
  fileSystem_.write(path_, written_, bytes);
  written_ += bytes.size();
}

}  // namespace hqlc

#include "runtime/formats/synced_input.h"

#include <unistd.h>

namespace hqlc {

std::string randomSyncMarker() {
  std::string marker(kSyncBytes, '\0');
  if (getentropy(marker.data(), marker.size()) != 0) fail("the system gave no random bytes");
  return marker;
}

void SyncedInput::startFile(const FileInfo& file) {
  input_.reopen(file.path);
  size_ = file.size;
  position_ = bufferStart_ = 0;
  buffered_ = {};
  leftSplit_ = false;
  readAhead_ = 4000;
}

void SyncedInput::endHeader(SyncedFile& file) {
  file.marker = take(kSyncBytes);
  file.headerEnd = position_;
}

void SyncedInput::startSplit(const SyncedFile& file, size_t split) {
  startFile(file.info);
  readAhead_ = 250 << 10;
  marker_ = file.marker;
  splitEnd_ = file.splitStart(split + 1);
  position_ = std::max(file.splitStart(split), file.headerEnd);
  while (split > 0 && position_ < splitEnd_) {
    const std::string_view window = peek(readAhead_);
    if (const size_t found = window.find(marker_); found != std::string_view::npos) {
      position_ += found;
      return passMarker();
    }
    position_ += window.size() < readAhead_ ? window.size() : window.size() - kSyncBytes;
  }
  leftSplit_ = split > 0;
}

void SyncedInput::passMarker() {
  leftSplit_ = position_ >= splitEnd_;
  if (take(kSyncBytes) != marker_) failDamaged("a sync marker is missing");
}

std::string_view SyncedInput::peek(uint64_t size) {
  size = std::min(size, size_ - position_);
  if (position_ + size > bufferStart_ + buffered_.size()) {
    bufferStart_ = position_;
    buffered_ = input_.read(
        position_, std::min(std::max<uint64_t>(size, readAhead_), size_ - position_), buffer_);
  }
  return buffered_.substr(position_ - bufferStart_, size);
}

std::string_view SyncedInput::take(uint64_t size) {
  if (size > size_ - position_) failDamaged("the file ends inside a block");
  const std::string_view bytes = peek(size);
  position_ += size;
  return bytes;
}

}  // namespace hqlc

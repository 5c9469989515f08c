#pragma once

#include "runtime/formats/bytes.h"
#include "runtime/formats/codec.h"
#include "runtime/formats/input_file.h"
#include "runtime/formats/row_format.h"

// SequenceFile, RCFile and Avro repeat a random marker between their blocks, so a reader can start
// anywhere. A split has what follows the markers that start within it.
namespace hqlc {

constexpr size_t kSyncBytes = 16;

std::string randomSyncMarker();

struct SyncedFile : RowFile {
  using RowFile::RowFile;

  /// The header ends with the first marker.
  uint64_t headerEnd = 0;
  std::string marker;
  Codec codec = Codec::None;
};

/// Reads such a file forwards through a buffer.
class SyncedInput {
 public:
  /// To read the header.
  void startFile(const FileInfo& file);
  /// Takes the marker that ends the header.
  void endHeader(SyncedFile& file);
  /// Moves to just after the split's first marker.
  void startSplit(const SyncedFile& file, size_t split);

  uint64_t position() const { return position_; }
  bool leftSplit() const { return leftSplit_; }
  bool atEnd() const { return leftSplit_ || position_ == size_; }
  /// Checks the marker that comes next; if it belongs to another split, this one is at its end.
  void passMarker();

  /// Valid until the next call. Fails if the file ends first.
  std::string_view take(uint64_t size);
  /// Gives what `read` takes from a ByteReader of the next few bytes.
  template <typename Read>
  auto takeNumber(Read read) {
    const std::string_view bytes = peek(10);
    ByteReader reader(bytes);
    const auto value = read(reader);
    position_ += bytes.size() - reader.remaining();
    return value;
  }

 private:
  /// Fewer bytes only at the end of the file.
  std::string_view peek(uint64_t size);

  InputFile input_;
  std::string_view marker_;
  uint64_t size_ = 0;
  uint64_t splitEnd_ = 0;
  uint64_t position_ = 0;
  bool leftSplit_ = false;
  size_t readAhead_ = 0;
  Block buffer_;
  uint64_t bufferStart_ = 0;
  std::string_view buffered_;
};

}  // namespace hqlc

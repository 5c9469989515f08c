#pragma once

#include <memory>

#include "runtime/formats/codec.h"
#include "runtime/formats/input_file.h"

// Bytes read from first to last, in bounded memory.
namespace hqlc {

class ByteStream {
 public:
  virtual ~ByteStream() = default;
  /// Gives at least one byte, or 0 at the end.
  virtual size_t read(char* out, size_t capacity) = 0;
  /// Gives fewer than `size` bytes only at the end.
  size_t readFully(char* out, size_t size);
};

/// The file must outlive the stream.
std::unique_ptr<ByteStream> streamOfRange(const InputFile& file, uint64_t begin, uint64_t end);
/// Reads one compressed stream after another, and fails if the last is cut short.
std::unique_ptr<ByteStream> decompressing(Codec codec, std::unique_ptr<ByteStream> source);
/// Turns text in the encoding into UTF-8.
std::unique_ptr<ByteStream> decoding(std::string_view encoding, std::unique_ptr<ByteStream> source);

}  // namespace hqlc

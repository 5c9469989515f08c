#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/memory.h"

// Compression of whole buffers. Safe to call from any thread. Damaged input throws an Error that
// does not name the file; see `namingFile`.
namespace hqlc {

enum class Codec : uint8_t {
  None,
  Snappy,   ///< One raw block.
  Deflate,  ///< Raw, with no header or checksum.
  Zlib,
  Gzip,  ///< One member or several.
  Zstd,
  Lz4,  ///< One raw block.
  Bzip2,
  HadoopSnappy,  ///< Raw blocks in Hadoop's framing of big-endian lengths.
  HadoopLz4,
};

std::string_view codecName(Codec codec);

/// Appends to `out`.
void compress(Codec codec, std::string_view input, std::string& out);

/// Gives the number of bytes written, and fails if they would pass `capacity`.
size_t decompressUpTo(Codec codec, std::string_view input, char* out, size_t capacity);
/// Fails unless the result has exactly `size` bytes.
void decompress(Codec codec, std::string_view input, char* out, size_t size);
/// For a result of unknown size, which goes to the start of `buffer`. Not for Lz4, which does not
/// record one.
std::string_view decompress(Codec codec, std::string_view input, Block& buffer);

}  // namespace hqlc

#include "runtime/formats/codec.h"

#include <bzlib.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <lz4.h>
#include <snappy-c.h>
#include <snappy.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <memory>
#include <optional>

#include "common/diagnostic.h"
#include "runtime/formats/bytes.h"

namespace hqlc {
namespace {

/// No format's block is larger, and the libraries count in 32 bits.
constexpr size_t kMaxBlockBytes = INT32_MAX;
/// Hadoop's readers hold a block in 256 KB, compressed or not.
constexpr size_t kHadoopBlockBytes = 192 << 10;
/// Twice as fast as zlib's default of 6, for files a few percent larger.
constexpr int kDeflateLevel = 3;
constexpr int kZstdLevel = 3;
constexpr int kBzip2Level = 9;

/// The bytes written, or nothing if there was too little room.
using Written = std::optional<size_t>;

[[noreturn]] void failCodec(Codec codec) {
  failDamaged("it is not valid " + std::string(codecName(codec)));
}

template <auto Destroy, typename T>
auto owned(T* context) {
  if (context == nullptr) throw std::bad_alloc();
  return std::unique_ptr<T, decltype(Destroy)>(context, Destroy);
}

Written inflateMembers(Codec codec, std::string_view input, char* out, size_t capacity) {
  thread_local const auto inflater =
      owned<libdeflate_free_decompressor>(libdeflate_alloc_decompressor());
  const auto inflate = codec == Codec::Gzip   ? libdeflate_gzip_decompress_ex
                       : codec == Codec::Zlib ? libdeflate_zlib_decompress_ex
                                              : libdeflate_deflate_decompress_ex;
  size_t total = 0;
  do {
    size_t used = 0;
    size_t made = 0;
    const libdeflate_result result = inflate(inflater.get(), input.data(), input.size(),
                                             out + total, capacity - total, &used, &made);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE) return std::nullopt;
    if (result != LIBDEFLATE_SUCCESS) failCodec(codec);
    input.remove_prefix(used);
    total += made;
  } while (codec == Codec::Gzip && !input.empty());
  return total;
}

Written decompressSnappy(std::string_view input, char* out, size_t capacity) {
  size_t size = 0;
  // No byte stands for more than 22, so a damaged length is refused before room is made for it.
  if (snappy_uncompressed_length(input.data(), input.size(), &size) != SNAPPY_OK ||
      size > input.size() * 22) {
    failCodec(Codec::Snappy);
  }
  if (size > capacity) return std::nullopt;
  // Twice as fast as snappy_uncompress, whose branchless loop GCC compiles badly.
  const iovec target{out, size};
  if (!snappy::RawUncompressToIOVec(input.data(), input.size(), &target, 1))
    failCodec(Codec::Snappy);
  return size;
}

Written decompressZstd(std::string_view input, char* out, size_t capacity) {
  thread_local const auto context = owned<ZSTD_freeDCtx>(ZSTD_createDCtx());
  const size_t size = ZSTD_decompressDCtx(context.get(), out, capacity, input.data(), input.size());
  if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) return std::nullopt;
  if (ZSTD_isError(size) != 0) failCodec(Codec::Zstd);
  return size;
}

Written decompressLz4(std::string_view input, char* out, size_t capacity) {
  const int size = LZ4_decompress_safe(input.data(), out, static_cast<int>(input.size()),
                                       static_cast<int>(capacity));
  if (size < 0) failCodec(Codec::Lz4);
  return size;
}

Written decompressBzip2(std::string_view input, char* out, size_t capacity) {
  auto size = static_cast<unsigned>(capacity);
  const int status =
      BZ2_bzBuffToBuffDecompress(out, &size, const_cast<char*>(input.data()), input.size(), 0, 0);
  if (status == BZ_OUTBUFF_FULL) return std::nullopt;
  if (status != BZ_OK) failCodec(Codec::Bzip2);
  return size;
}

Written tryDecompress(Codec codec, std::string_view input, char* out, size_t capacity);

/// Each block is its plain length, then as many chunks as make it up, each after its own length.
Written decompressHadoop(Codec raw, std::string_view input, char* out, size_t capacity) {
  size_t total = 0;
  for (ByteReader reader(input); !reader.atEnd();) {
    const size_t end = total + reader.big<uint32_t>();
    if (end > input.size() * 255) failCodec(raw);
    if (end > capacity) return std::nullopt;
    while (total < end) {
      total += decompressUpTo(raw, reader.bytes(reader.big<uint32_t>()), out + total, end - total);
    }
  }
  return total;
}

Written tryDecompress(Codec codec, std::string_view input, char* out, size_t capacity) {
  if (input.size() > kMaxBlockBytes) failDamaged("a block is larger than 2 GB");
  capacity = std::min(capacity, kMaxBlockBytes);
  switch (codec) {
    case Codec::None: return input.size() > capacity ? Written() : input.copy(out, capacity);
    case Codec::Snappy: return decompressSnappy(input, out, capacity);
    case Codec::Deflate:
    case Codec::Zlib:
    case Codec::Gzip: return inflateMembers(codec, input, out, capacity);
    case Codec::Zstd: return decompressZstd(input, out, capacity);
    case Codec::Lz4: return decompressLz4(input, out, capacity);
    case Codec::Bzip2: return decompressBzip2(input, out, capacity);
    case Codec::HadoopSnappy: return decompressHadoop(Codec::Snappy, input, out, capacity);
    case Codec::HadoopLz4: return decompressHadoop(Codec::Lz4, input, out, capacity);
  }
  return std::nullopt;
}

/// ORC's default codec, so most of the time of writing it. ISA-L's first level is about as small as
/// the fast level that Hive uses, and five times as fast.
size_t deflateQuickly(std::string_view input, char* out, size_t capacity) {
  thread_local const auto stream = std::make_unique<isal_zstream>();
  thread_local std::vector<uint8_t> tables(ISAL_DEF_LVL1_DEFAULT);
  isal_deflate_stateless_init(stream.get());
  stream->level = 1;
  stream->level_buf = tables.data();
  stream->level_buf_size = tables.size();
  stream->next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(input.data()));
  stream->avail_in = input.size();
  stream->next_out = reinterpret_cast<uint8_t*>(out);
  stream->avail_out = capacity;
  stream->end_of_stream = 1;
  return isal_deflate_stateless(stream.get()) == COMP_OK ? stream->total_out : 0;
}

/// Gives the compressed size, or 0 on failure.
size_t compressInto(Codec codec, std::string_view input, char* out, size_t capacity) {
  const char* data = input.empty() ? "" : input.data();
  switch (codec) {
    case Codec::Snappy:
      return snappy_compress(data, input.size(), out, &capacity) == SNAPPY_OK ? capacity : 0;
    case Codec::Deflate: return deflateQuickly({data, input.size()}, out, capacity);
    case Codec::Zstd: {
      thread_local const auto context = owned<ZSTD_freeCCtx>(ZSTD_createCCtx());
      const size_t size =
          ZSTD_compressCCtx(context.get(), out, capacity, data, input.size(), kZstdLevel);
      return ZSTD_isError(size) != 0 ? 0 : size;
    }
    case Codec::Lz4:
      return LZ4_compress_default(data, out, static_cast<int>(input.size()),
                                  static_cast<int>(capacity));
    case Codec::Bzip2: {
      auto size = static_cast<unsigned>(capacity);
      const int status = BZ2_bzBuffToBuffCompress(out, &size, const_cast<char*>(data), input.size(),
                                                  kBzip2Level, 0, 0);
      return status == BZ_OK ? size : 0;
    }
    default: {
      thread_local const auto deflater =
          owned<libdeflate_free_compressor>(libdeflate_alloc_compressor(kDeflateLevel));
      const auto deflate =
          codec == Codec::Gzip ? libdeflate_gzip_compress : libdeflate_zlib_compress;
      return deflate(deflater.get(), data, input.size(), out, capacity);
    }
  }
}

void compressHadoop(Codec raw, std::string_view input, std::string& out) {
  std::string chunk;
  do {
    const std::string_view block = input.substr(0, kHadoopBlockBytes);
    input.remove_prefix(block.size());
    appendBig<uint32_t>(out, block.size());
    if (block.empty()) return;
    chunk.clear();
    compress(raw, block, chunk);
    appendBig<uint32_t>(out, chunk.size());
    out += chunk;
  } while (!input.empty());
}

}  // namespace

std::string_view codecName(Codec codec) {
  constexpr std::string_view kNames[] = {"uncompressed", "snappy", "deflate", "zlib",   "gzip",
                                         "zstd",         "lz4",    "bzip2",   "snappy", "lz4"};
  return kNames[static_cast<size_t>(codec)];
}

void compress(Codec codec, std::string_view input, std::string& out) {
  if (codec == Codec::HadoopSnappy) return compressHadoop(Codec::Snappy, input, out);
  if (codec == Codec::HadoopLz4) return compressHadoop(Codec::Lz4, input, out);
  if (codec == Codec::None) return static_cast<void>(out.append(input));
  // Covers the worst case of each: snappy's sixth and bzip2's 600 bytes.
  const size_t capacity = input.size() + input.size() / 6 + 1024;
  if (capacity > kMaxBlockBytes) fail("cannot compress a block of {} bytes", input.size());
  thread_local Block scratch;
  scratch.reserve(capacity);
  const size_t size = compressInto(codec, input, scratch.data(), capacity);
  if (size == 0) fail("{} compression failed", codecName(codec));
  out.append(scratch.data(), size);
}

size_t decompressUpTo(Codec codec, std::string_view input, char* out, size_t capacity) {
  const Written size = tryDecompress(codec, input, out, capacity);
  if (!size) failDamaged("a block is larger than its header says");
  return *size;
}

void decompress(Codec codec, std::string_view input, char* out, size_t size) {
  if (decompressUpTo(codec, input, out, size) != size) {
    failDamaged("a block is smaller than its header says");
  }
}

std::string_view decompress(Codec codec, std::string_view input, Block& buffer) {
  for (size_t guess = input.size() * 4; buffer.size() < kMaxBlockBytes; guess = buffer.size() * 4) {
    // With no room at all, bzip2 asks for more even if there is no input.
    buffer.reserve(std::clamp<size_t>(guess, 1, kMaxBlockBytes));
    if (const Written size = tryDecompress(codec, input, buffer.data(), buffer.size())) {
      return {buffer.data(), *size};
    }
  }
  failDamaged("a block is larger than 2 GB");
}

}  // namespace hqlc

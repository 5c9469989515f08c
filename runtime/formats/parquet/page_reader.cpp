#include "runtime/formats/parquet/page_reader.h"

#include <libdeflate.h>

#include "runtime/formats/bytes.h"
#include "runtime/formats/codec.h"

namespace hqlc::parquet {
namespace {

constexpr uint64_t kUsualHeaderSize = 512;
/// Read with a header, so that a small page and the next header cost no system call.
constexpr uint64_t kReadAhead = 2048;

/// Java's writers frame LZ4 as Hadoop does, and old C++ ones did not, under the same name.
Codec lz4Framing(std::string_view stored, size_t plainSize) {
  if (stored.size() < 8) return Codec::Lz4;
  const bool isFramed = loadBig<uint32_t>(stored.data()) <= plainSize &&
                        loadBig<uint32_t>(stored.data() + 4) <= stored.size() - 8;
  return isFramed ? Codec::HadoopLz4 : Codec::Lz4;
}

}  // namespace

uint32_t pageChecksum(std::string_view stored) {
  return libdeflate_crc32(0, stored.data(), stored.size());
}

void PageReader::start(const Chunk& chunk) {
  codec_ = chunk.codec;
  nextOffset_ = chunk.offset;
}

bool PageReader::isInWindow(uint64_t offset, uint64_t size) const {
  return offset >= windowOffset_ && offset + size <= windowOffset_ + window_.size();
}

std::string_view PageReader::fetch(uint64_t offset, uint64_t size) {
  size = std::min(size, end_ - offset);
  if (!isInWindow(offset, size)) {
    windowOffset_ = offset;
    window_ = input_.read(offset, std::min(size + kReadAhead, end_ - offset), windowBuffer_);
  }
  return window_.substr(offset - windowOffset_);
}

PageReader::Page PageReader::next() {
  // A header does not say how long it is, and its statistics may hold long strings.
  constexpr uint64_t kLargestHeader = uint64_t{16} << 20;
  Page page;
  for (uint64_t guess = kUsualHeaderSize; page.header.headerSize == 0; guess *= 32) {
    try {
      page.header = readPageHeader(fetch(nextOffset_, guess));
    } catch (const Error&) {
      if (guess >= std::min(end_ - nextOffset_, kLargestHeader)) throw;
    }
  }
  page.offset = nextOffset_ + page.header.headerSize;
  nextOffset_ = page.offset + page.header.storedSize;
  if (nextOffset_ > end_) failDamaged("a page runs into the footer");
  return page;
}

void PageReader::readStored(const Page& page, char* out) const {
  const size_t size = page.header.storedSize;
  isInWindow(page.offset, size) ? void(window_.copy(out, size, page.offset - windowOffset_))
                                : input_.read(page.offset, out, size);
  if (page.header.checksum && *page.header.checksum != pageChecksum({out, size}))
    failDamaged("a page does not match its checksum");
}

std::string_view PageReader::read(const Page& page, Block& buffer) {
  const PageHeader& header = page.header;
  const size_t size = header.plainSize;
  buffer.reserve(size + 8);
  char* out = buffer.data() + -size % 8;
  if (codec_ == PageCodec::None && header.storedSize == size) {
    readStored(page, out);
    return {out, size};
  }

  // Not kept, so that all of a thread's columns pass through the same warm memory.
  constexpr size_t kUsualRoom = (size_t{1} << 18) - Block::kPadding;
  const Block room(std::max<size_t>(header.storedSize, kUsualRoom));
  readStored(page, room.data());
  const std::string_view stored(room.data(), header.storedSize);
  const size_t asIs =
      header.isCompressed ? size_t{header.repetitionSize} + header.definitionSize : size;
  if (asIs > std::min(size, stored.size())) failDamaged("a page is smaller than its header says");
  stored.copy(out, asIs);
  if (size > asIs) decompressPage(stored.substr(asIs), out + asIs, size - asIs);
  return {out, size};
}

void PageReader::decompressPage(std::string_view stored, char* out, size_t size) const {
  switch (codec_) {
    case PageCodec::None: return decompress(Codec::None, stored, out, size);
    case PageCodec::Snappy: return decompress(Codec::Snappy, stored, out, size);
    case PageCodec::Gzip: return decompress(Codec::Gzip, stored, out, size);
    case PageCodec::Zstd: return decompress(Codec::Zstd, stored, out, size);
    case PageCodec::Lz4: return decompress(lz4Framing(stored, size), stored, out, size);
    case PageCodec::Lz4Raw: return decompress(Codec::Lz4, stored, out, size);
    case PageCodec::Lzo: fail("Parquet compressed with LZO is not supported");
    case PageCodec::Brotli: fail("Parquet compressed with Brotli is not supported");
  }
}

}  // namespace hqlc::parquet

#pragma once

#include "runtime/formats/parquet/metadata.h"

namespace hqlc::parquet {

/// Walks the pages of a chunk by their headers, and reads a page only when asked.
class PageReader {
 public:
  struct Page {
    PageHeader header;
    /// Of what follows the header.
    uint64_t offset = 0;
  };

  PageReader(const InputFile& input, const Footer& footer) : input_(input), end_(footer.dataEnd) {}

  void start(const Chunk& chunk);
  Page next();
  /// Checks and decompresses the page into `buffer`, with its end on a multiple of eight bytes, so
  /// that the plain values which end it are aligned.
  std::string_view read(const Page& page, Block& buffer);

 private:
  bool isInWindow(uint64_t offset, uint64_t size) const;
  /// At least `size` bytes from there, or all that precede the footer.
  std::string_view fetch(uint64_t offset, uint64_t size);
  void readStored(const Page& page, char* out) const;
  void decompressPage(std::string_view stored, char* out, size_t size) const;

  const InputFile& input_;
  /// Not the chunk's own end, which old writers understate.
  uint64_t end_;
  PageCodec codec_ = PageCodec::None;
  uint64_t nextOffset_ = 0;
  Block windowBuffer_;
  uint64_t windowOffset_ = 0;
  std::string_view window_;
};

uint32_t pageChecksum(std::string_view stored);

}  // namespace hqlc::parquet

#pragma once

#include "runtime/batch.h"
#include "runtime/formats/parquet/metadata.h"

namespace hqlc::parquet {

struct ChunkOptions {
  PageCodec codec = PageCodec::None;
  size_t pageBytes = 0;
  /// 0 for no dictionary.
  size_t dictionaryBytes = 0;
};

/// The pages of one leaf in one row group, and what the footer says of them.
struct WrittenChunk {
  std::string dictionaryPage;
  std::vector<std::string> dataPages;
  uint64_t entries = 0;
  uint64_t nulls = 0;
  uint64_t plainSize = 0;
  uint64_t storedSize = 0;
  /// The other data pages hold codes.
  size_t plainPages = 0;
  /// As plain values.
  std::optional<std::string> minimum;
  std::optional<std::string> maximum;
  std::optional<uint64_t> distinctValues;
};

/// Encodes and compresses the entries of one leaf, in memory, as version 1 pages.
class ChunkWriter {
 public:
  virtual ~ChunkWriter() = default;

  /// For a leaf that is a child of the root.
  virtual void addRows(const Vector& vector, Selection rows) = 0;
  /// For any other leaf. The value is NULL unless the definition level is the leaf's.
  virtual void addEntry(uint32_t repetition, uint32_t definition, const Datum& value) = 0;
  /// Says that a row has ended, and with it the life of its strings. Pages end only here.
  virtual void endRows() = 0;
  virtual size_t bufferedBytes() const = 0;
  /// The last call.
  virtual WrittenChunk finish() = 0;
};

std::unique_ptr<ChunkWriter> makeChunkWriter(const SchemaNode& leaf, Physical physical,
                                             const ChunkOptions& options);

}  // namespace hqlc::parquet

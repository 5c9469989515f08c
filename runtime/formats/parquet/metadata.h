#pragma once

#include <optional>
#include <vector>

#include "runtime/formats/input_file.h"

// The metadata of a Parquet file. Enumerations are numbered as in the file.
namespace hqlc::parquet {

constexpr std::string_view kMagic = "PAR1";

enum class StoredType : uint8_t { Boolean, Int32, Int64, Int96, Float, Double, Bytes, FixedBytes };
enum class Repetition : uint8_t { Required, Optional, Repeated };
enum class PageCodec : uint8_t { None, Snappy, Gzip, Lzo, Brotli, Lz4, Zstd, Lz4Raw };
enum class PageType : uint8_t { Data, Index, Dictionary, DataV2 };

enum class Encoding : uint8_t {
  Plain = 0,
  PlainDictionary = 2,
  Hybrid = 3,
  BitPacked = 4,
  Delta = 5,
  DeltaLengthBytes = 6,
  DeltaBytes = 7,
  HybridDictionary = 8,
  ByteStreamSplit = 9,
};

/// The format's "converted types". Those of its newer logical types that matter map onto them.
enum class Annotation : uint8_t {
  Utf8 = 0,
  Map = 1,
  MapEntry = 2,
  List = 3,
  Decimal = 5,
  Date = 6,
  TimestampMillis = 9,
  TimestampMicros = 10,
  Unsigned8 = 11,
  Unsigned64 = 14,
  Signed8 = 15,
  Signed16 = 16,
  TimestampNanos = 254,
  None = 255,
};

struct SchemaNode {
  std::string_view name;
  Repetition repetition = Repetition::Required;
  Annotation annotation = Annotation::None;
  /// Nothing for a group.
  std::optional<StoredType> stored;
  uint32_t fixedLength = 0;
  int precision = 0;
  int scale = 0;
  /// Whether a timestamp is an instant, rather than the reading of a wall clock.
  bool isInstant = true;
  std::vector<SchemaNode> children;

  /// How many nodes from the root down to this one are not required, and how many are repeated.
  uint32_t definitionLevel = 0;
  uint32_t repetitionLevel = 0;
  /// A leaf's place among the chunks of a row group.
  uint32_t leaf = 0;
};

inline bool mayHoldStruct(const SchemaNode& node) {
  return !node.stored && node.annotation != Annotation::List && node.annotation != Annotation::Map;
}
std::vector<std::string_view> childNames(const SchemaNode& node);
/// Sets the levels and places beneath the root, and gives the leaves.
std::vector<const SchemaNode*> numberLeaves(SchemaNode& root);

/// The ends are plain values, with no length before bytes.
struct Statistics {
  std::optional<std::string_view> minimum;
  std::optional<std::string_view> maximum;
  /// Old writers ordered bytes as if they were signed.
  bool isLegacyOrder = false;
  std::optional<uint64_t> nullCount;
  std::optional<uint64_t> distinctCount;
};

struct IndexPlace {
  uint64_t offset = 0;
  uint32_t size = 0;
};

struct Chunk {
  PageCodec codec = PageCodec::None;
  /// Of its first page.
  uint64_t offset = 0;
  /// With NULLs and empty lists.
  uint64_t entries = 0;
  /// 0 if the writer does not say.
  uint64_t dataPages = 0;
  Statistics statistics;
  IndexPlace columnIndex;
  IndexPlace offsetIndex;
};

struct RowGroup {
  uint64_t firstRow = 0;
  uint64_t rows = 0;
  std::vector<Chunk> chunks;
};

/// Its views point into itself, so it stays where it was read.
struct Footer {
  Footer(const InputFile& input, uint64_t fileSize);
  Footer(const Footer&) = delete;

  std::string bytes;
  /// Where the footer starts.
  uint64_t dataEnd = 0;
  SchemaNode root;
  std::vector<RowGroup> groups;
  uint64_t rows = 0;
  std::string_view createdBy;
  std::string_view writerZone;

  // What the session's settings say of reading the file.
  bool convertsEveryWritersTimes = false;
  bool isVectorized = true;
};

/// The key under which Hive records the zone from which it converted INT96 timestamps.
constexpr std::string_view kWriterZoneKey = "writer.time.zone";

struct PageHeader {
  uint32_t headerSize = 0;
  PageType type = PageType::Data;
  uint32_t plainSize = 0;
  uint32_t storedSize = 0;
  std::optional<uint32_t> checksum;
  uint32_t entries = 0;
  Encoding encoding = Encoding::Plain;
  /// Version 1 names the encodings of the levels. Version 2 gives their sizes, and does not
  /// compress them.
  Encoding definitionEncoding = Encoding::Hybrid;
  Encoding repetitionEncoding = Encoding::Hybrid;
  uint32_t definitionSize = 0;
  uint32_t repetitionSize = 0;
  bool isCompressed = true;
};

PageHeader readPageHeader(std::string_view bytes);

struct IndexedPage {
  uint64_t firstRow = 0;
  bool hasValues = true;
  Statistics statistics;
};

/// Empty if the chunk has no page index. The statistics point into `buffer`.
std::vector<IndexedPage> readPageIndex(const InputFile& input, const Chunk& chunk, Block& buffer);

}  // namespace hqlc::parquet

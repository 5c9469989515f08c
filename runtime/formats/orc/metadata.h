#pragma once

#include <array>

#include "runtime/formats/columnar/statistics.h"
#include "runtime/formats/orc/stream.h"

// The footers and indexes of an ORC file. Enumerations are numbered as in the file.
namespace hqlc::orc {

constexpr std::string_view kMagic = "ORC";

/// By their numbers in the file.
constexpr auto kKinds = [] {
  using enum TypeKind;
  return std::array{Boolean,
                    TinyInt,
                    SmallInt,
                    Int,
                    BigInt,
                    Float,
                    Double,
                    String,
                    Binary,
                    Timestamp,
                    Array,
                    Map,
                    Struct,
                    Union,
                    TypeKind::Decimal,
                    Date,
                    Varchar,
                    Char,
                    TimestampLocalTz};
}();

/// A node of the file's type tree; its place in `Footer::types` is its column number.
struct FileType {
  /// Opaque for a kind that hqlc does not know.
  TypeKind kind = TypeKind::Opaque;
  std::vector<uint64_t> children;
  std::vector<std::string_view> fieldNames;
  uint64_t length = 0;
  /// 0 in files of version 0.11, whose decimals have any precision and scale.
  uint64_t precision = 0;
  uint64_t scale = 0;
};

struct StripePlace {
  uint64_t offset = 0;
  bool hasIndex = false;
  Extent footer;
  uint64_t rows = 0;
};

/// Its views point into itself, so it stays where it was read.
struct Footer {
  Footer(const InputFile& input, uint64_t fileSize);
  Footer(const Footer&) = delete;

  std::string bytes;
  Compression compression;
  std::vector<FileType> types;
  std::vector<StripePlace> stripes;
  /// For each column, a message for `readBounds`.
  std::vector<std::string_view> statistics;
  uint64_t rows = 0;
  /// The rows between entries of the row index; 0 if there is none.
  uint64_t indexStride = 0;
  /// Which library wrote the file, and which of its faults had been fixed by then.
  uint64_t writer = 0;
  uint64_t writerVersion = 0;
  /// Days before October 1582 are counted by the Julian calendar.
  bool hasJulianDates = false;
};

enum class StreamKind : uint8_t {
  Present = 0,
  Data = 1,
  Length = 2,
  DictionaryData = 3,
  Secondary = 5,
  RowIndex = 6,
  /// Written, but not read.
  BloomFilter = 8,
};

struct StripeColumn {
  Extent stream(StreamKind kind) const { return streams[static_cast<size_t>(kind)]; }

  std::array<Extent, 7> streams;
  bool hasDictionary = false;
  bool hasVersion2Runs = false;
  uint64_t dictionarySize = 0;
};

struct StripeFooter {
  std::vector<StripeColumn> columns;
  std::string writerZone;
};

StripeFooter readStripeFooter(const InputFile& input, const Footer& footer, size_t stripe);

struct IndexEntry {
  std::vector<uint64_t> positions;
  std::string statistics;
};

/// One entry for each row group of the stripe, or none at all.
std::vector<IndexEntry> readRowIndex(const InputFile& input, const Footer& footer,
                                     const StripeColumn& column);

/// From the statistics of `rows` rows of a column whose values read as they are as `type`.
ColumnBounds readBounds(const Footer& footer, std::string_view statistics, uint64_t rows,
                        const Type& type);

}  // namespace hqlc::orc

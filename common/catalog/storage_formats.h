#pragma once

#include "common/catalog/records.h"

// The Java classes by which Hive's metastore names file formats.
namespace hqlc {

namespace serdes {
constexpr std::string_view kLazySimple = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";
constexpr std::string_view kLazyBinary = "org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe";
constexpr std::string_view kColumnar = "org.apache.hadoop.hive.serde2.columnar.ColumnarSerDe";
constexpr std::string_view kLazyBinaryColumnar =
    "org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe";
constexpr std::string_view kOpenCsv = "org.apache.hadoop.hive.serde2.OpenCSVSerde";
constexpr std::string_view kRegex = "org.apache.hadoop.hive.serde2.RegexSerDe";
constexpr std::string_view kJson = "org.apache.hadoop.hive.serde2.JsonSerDe";
constexpr std::string_view kAvro = "org.apache.hadoop.hive.serde2.avro.AvroSerDe";
constexpr std::string_view kOrc = "org.apache.hadoop.hive.ql.io.orc.OrcSerde";
constexpr std::string_view kParquet = "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe";
}  // namespace serdes

/// How a file holds its records, which the input format decides.
enum class Container : uint8_t { Unknown, Text, Sequence, RcFile, Avro, Orc, Parquet };

/// How a record holds its fields, which the SerDe decides.
enum class SerdeKind : uint8_t {
  Unknown,
  LazySimple,
  MultiDelimit,
  Csv,
  Regex,
  Json,
  LazyBinary,
  Columnar,
  LazyBinaryColumnar,
  Avro,
  Orc,
  Parquet,
};

/// The two together: text files go by their SerDe, the others by their container.
enum class StorageKind : uint8_t {
  Unknown,
  Text,
  Csv,
  Regex,
  Json,
  Sequence,
  RcFile,
  Avro,
  Orc,
  Parquet,
};

/// What `STORED AS name` stands for.
struct NamedFormat {
  /// In upper case.
  std::string_view name;
  Container container = Container::Unknown;
  std::string_view inputFormat;
  std::string_view outputFormat;
  /// Empty where the format takes the default SerDe.
  std::string_view serde;
};

/// By a name in any case, such as "orc" or "TextFile"; null if Hive has none.
const NamedFormat* findNamedFormat(std::string_view name);
/// The usual format of a known container.
const NamedFormat& namedFormatOf(Container container);
/// A storage of that format, with no columns. The name must be one that `findNamedFormat` knows.
Storage storageOfFormat(std::string_view name);

Container containerOfInputFormat(std::string_view className);
Container containerOfOutputFormat(std::string_view className);
SerdeKind serdeKindOf(std::string_view className);
StorageKind classifyStorage(const Storage& storage);
/// For messages, such as "ORC" or "delimited text".
std::string_view displayName(StorageKind kind);

/// Whether the same rows would be the same bytes in both.
inline bool haveSameFormat(const Storage& a, const Storage& b) {
  return a.inputFormat == b.inputFormat && a.serde == b.serde &&
         a.serdeProperties == b.serdeProperties;
}

}  // namespace hqlc

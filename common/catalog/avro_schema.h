#pragma once

#include <functional>

#include "common/catalog/records.h"
#include "common/values/value.h"

// Avro's schemas, and the Hive types that they stand for.
namespace hqlc {

struct AvroSchema;
using AvroSchemaPtr = std::shared_ptr<const AvroSchema>;

/// A record's field, a union's branch, or the items of an array or a map.
struct AvroMember {
  AvroSchemaPtr schema;
  std::string name;
  std::vector<std::string> aliases;
  std::optional<std::string> doc;
  /// What a file without this field holds.
  Value defaultValue;
};

struct AvroSchema {
  enum class Kind : uint8_t {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    Bytes,
    String,
    Fixed,
    Enum,
    Record,
    Array,
    Map,
    Union,
  };

  /// A union of null and one other branch is that branch to Hive; this gives it, or else itself.
  const AvroSchema& withoutNull() const;

  Kind kind = Kind::Null;
  Type type;
  std::vector<AvroMember> members;
  std::vector<std::string> symbols;
  /// Of a fixed.
  size_t size = 0;
  /// The unit of a timestamp.
  int64_t nanosPerTick = 0;
  /// False for a timestamp that is a reading of the wall clock.
  bool isInstant = true;
  /// How many nodes and levels it has with every name expanded; both are limited.
  size_t nodes = 1;
  size_t depth = 1;
};

/// Fails unless the text is the schema of a record that does not contain itself.
AvroSchemaPtr parseAvroSchema(std::string_view json);

/// Maps a URI to a local path.
using UriMapper = std::function<std::string(std::string_view uri)>;

/// The text of `avro.schema.literal`, or else of the file at `avro.schema.url`.
std::optional<std::string> declaredAvroSchema(const Properties& properties,
                                              const UriMapper& localPath);
/// The columns of the declared schema; empty if there is none.
std::vector<Column> avroColumns(const Properties& properties, const UriMapper& localPath);
/// The schema that Hive makes for a table that declares none. Fails for a type that Avro lacks.
std::string avroSchemaOfColumns(const std::vector<Column>& columns);

}  // namespace hqlc

#pragma once

#include "common/catalog/avro_schema.h"
#include "common/values/time_zone.h"
#include "runtime/formats/bytes.h"
#include "runtime/formats/serde/builder_stack.h"

namespace hqlc {

/// How a file's dates and instants become Hive's.
struct AvroClock {
  TimeZone zone;
  /// Hive before 4 writes the days before 1582 by the Julian calendar.
  bool isHybrid = true;
};

/// Reads records written with one schema as rows of the table.
class AvroDecoder {
 public:
  /// `declared` is the table's own schema, if it has one, for its aliases and defaults.
  AvroDecoder(const AvroSchema& written, const AvroSchema* declared,
              const std::vector<Column>& columns, const std::vector<uint32_t>& wanted,
              AvroClock clock);
  ~AvroDecoder();

  /// Sets the wanted columns of `row`, which start as NULL. They may point into the reader's bytes.
  void decode(ByteReader& reader, Datum* row, Arena& arena);

  struct Plan;

 private:
  Datum read(const Plan& plan, ByteReader& reader, Arena& arena, size_t level);
  Datum readAsWritten(const Plan& plan, ByteReader& reader, Arena& arena, size_t level);
  Datum readTimestamp(const AvroSchema& schema, int64_t ticks) const;
  void readFields(const Plan& plan, ByteReader& reader, Datum* values, Arena& arena, size_t level);
  Datum readStruct(const Plan& plan, ByteReader& reader, Arena& arena, size_t level);
  Datum readCollection(const Plan& plan, ByteReader& reader, Arena& arena, size_t level);

  std::unique_ptr<Plan> root_;
  AvroClock clock_;
  BuilderStack builders_;
};

}  // namespace hqlc

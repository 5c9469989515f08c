#pragma once

#include "common/catalog/avro_schema.h"

namespace hqlc {

/// Appends a row whose columns are the fields of the schema's record, in order. Timestamps are
/// written as if the wall clock were UTC's, and dates by the proleptic calendar.
void appendAvroRow(std::string& out, const AvroSchema& schema, const std::vector<Column>& columns,
                   const Datum* row);

/// Fails unless the columns have the shapes of the fields of the schema's record.
void requireAvroWritable(const AvroSchema& schema, const std::vector<Column>& columns);

}  // namespace hqlc

#pragma once

#include "runtime/formats/columnar/columnar_file.h"
#include "runtime/formats/parquet/metadata.h"

// These readers take the number of a row group for that of a split.
namespace hqlc::parquet {

/// For a leaf of which nothing up to the root is repeated.
std::unique_ptr<ColumnReader> makeFlatReader(const InputFile& input, const Footer& footer,
                                             const SchemaNode& leaf, const Type& wanted);

/// For any other child of the root.
std::unique_ptr<ColumnReader> makeNestedReader(const InputFile& input, const Footer& footer,
                                               const SchemaNode& node, const Type& wanted);

}  // namespace hqlc::parquet

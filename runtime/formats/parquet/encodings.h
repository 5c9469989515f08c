#pragma once

#include "runtime/formats/parquet/metadata.h"

namespace hqlc::parquet {

/// The size of a plain value, with a byte for a boolean; 0 if each value has its own length.
size_t plainWidth(const SchemaNode& leaf);

/// Rewrites the values of a page that has no dictionary in the plain encoding, so that one decoder
/// serves them all. The result is `bytes` itself or lies in `buffer`.
std::string_view toPlain(const SchemaNode& leaf, Encoding encoding, std::string_view bytes,
                         uint32_t count, Block& buffer);

}  // namespace hqlc::parquet

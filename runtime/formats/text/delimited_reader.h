#pragma once

#include "runtime/formats/serde/lazy_simple.h"
#include "runtime/formats/text/line_chunks.h"
#include "runtime/formats/text/text_checks.h"

namespace hqlc {

/// Reads LazySimpleSerDe's lines a column at a time: it indexes the delimiters of a chunk once, and
/// parses only the fields that are asked for. Lines end as usual and the delimiter is one byte.
std::unique_ptr<FileReader> makeDelimitedReader(const std::vector<Column>& columns,
                                                const LineOptions& lineOptions,
                                                LazySimpleOptions options, TextWarnings& warnings);

}  // namespace hqlc

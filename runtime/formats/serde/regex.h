#pragma once

#include "runtime/formats/serde/serde.h"

// RegexSerDe: each column is a group of `input.regex`, and a line that does not match is all NULLs.
namespace hqlc {

std::unique_ptr<RowDecoder> makeRegexDecoder(const FileLayout& layout,
                                             const std::vector<Column>& columns,
                                             const std::vector<uint32_t>& wanted);
/// Only the contrib class writes, by `output.format.string`.
std::unique_ptr<RowEncoder> makeRegexEncoder(const FileLayout& layout);

}  // namespace hqlc

#pragma once

#include "runtime/formats/file_format.h"

// The quick way to write delimited text: no nested or binary values, no escapes and no checks.
namespace hqlc {

bool areFlat(const std::vector<Column>& columns);

void appendFlatLines(std::string& out, const std::vector<Column>& columns, const Batch& batch,
                     Selection rows, char delimiter, std::string_view nullText);

}  // namespace hqlc

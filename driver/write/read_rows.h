#pragma once

#include "runtime/formats/file_format.h"

namespace hqlc {

/// Reads a file from first row to last, on this thread. Each batch has all the layout's columns,
/// but those that are not `wanted` are NULL.
void readRows(const FileFormat& format, const std::vector<Column>& columns,
              const std::vector<size_t>& wanted, const FileInfo& file,
              const std::function<void(const Batch&)>& consume);

/// From the footer, where there is one.
uint64_t countRows(const FileFormat& format, const FileInfo& file);

}  // namespace hqlc

#pragma once

#include "runtime/formats/file_format.h"

namespace hqlc {

/// Groups of rows stored column by column, each cell spelt by ColumnarSerDe as text or by
/// LazyBinaryColumnarSerDe. A group is a key, which has the length of every cell, and the columns.
std::unique_ptr<FileFormat> makeRcFormat(FileLayout layout);

}  // namespace hqlc

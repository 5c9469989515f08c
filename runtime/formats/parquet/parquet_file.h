#pragma once

#include "runtime/formats/columnar/columnar_file.h"

namespace hqlc::parquet {

/// The layout must outlive the file.
std::unique_ptr<ColumnarFile> openFile(const FileInfo& file, const FileLayout& layout);

}  // namespace hqlc::parquet

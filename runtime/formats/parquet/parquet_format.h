#pragma once

#include "runtime/formats/file_format.h"

namespace hqlc {

std::unique_ptr<FileFormat> makeParquetFormat(FileLayout layout);

}  // namespace hqlc

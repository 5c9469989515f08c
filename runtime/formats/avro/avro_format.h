#pragma once

#include "runtime/formats/file_format.h"

namespace hqlc {

/// Avro's container files. Fields are matched to the table's columns by name, whatever columns a
/// partition was made with.
std::unique_ptr<FileFormat> makeAvroFormat(FileLayout layout);

}  // namespace hqlc

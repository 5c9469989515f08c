#pragma once

#include "runtime/formats/file_format.h"

namespace hqlc {

/// Files of lines, plain or compressed, with any SerDe that reads text.
std::unique_ptr<FileFormat> makeTextFormat(FileLayout layout);

}  // namespace hqlc

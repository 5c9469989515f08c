#pragma once

#include "runtime/formats/file_format.h"

namespace hqlc::orc {

std::unique_ptr<FileWriter> makeWriter(const FileLayout& layout, OutputStream& out);

}  // namespace hqlc::orc

#pragma once

#include "runtime/formats/file_format.h"

namespace hqlc {

std::unique_ptr<FileFormat> makeOrcFormat(FileLayout layout);

}  // namespace hqlc

#pragma once

#include "runtime/formats/file_format.h"

namespace hqlc {

/// Hadoop's files of keys and values. Hive ignores the keys, and gives each value to the SerDe.
std::unique_ptr<FileFormat> makeSequenceFormat(FileLayout layout);

}  // namespace hqlc

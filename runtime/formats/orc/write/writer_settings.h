#pragma once

#include "runtime/formats/file_format.h"
#include "runtime/formats/orc/stream.h"

namespace hqlc::orc {

struct WriterSettings {
  Compression compression;
  uint64_t stripeSize = 0;
  /// 0 for no index.
  uint64_t indexStride = 0;
  double dictionaryThreshold = 0;
  bool isVersion11 = false;
  /// Places among the table's columns.
  std::vector<uint32_t> bloomFilterColumns;
  double bloomFilterFalsePositives = 0;
};

WriterSettings settingsOf(const FileLayout& layout);

}  // namespace hqlc::orc

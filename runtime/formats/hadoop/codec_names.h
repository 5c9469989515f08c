#pragma once

#include "common/settings.h"
#include "runtime/formats/codec.h"

namespace hqlc {

/// One of Hadoop's CompressionCodec classes.
struct HadoopCodec {
  Codec codec = Codec::None;
  std::string_view className;
  std::string_view extension;
};

/// Fails for a class that hqlc does not have.
HadoopCodec codecOfClass(std::string_view className);
/// Hadoop chooses a text file's codec by its name alone.
HadoopCodec codecOfPath(std::string_view path);
/// What `hive.exec.compress.output` and the codec setting ask for; no codec in place of LZO.
HadoopCodec outputCodec(const Settings& settings);
bool asksForLzoOutput(const Settings& settings);
/// One of Hadoop's settings that has a newer and an older name.
std::string_view renamedSetting(const Settings& settings, std::string_view key,
                                std::string_view olderKey, std::string_view otherwise);

}  // namespace hqlc

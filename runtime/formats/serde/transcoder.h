#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/values/transcoder.h"
#include "runtime/formats/file_format.h"

namespace hqlc {

/// The table's `serialization.encoding`; empty for UTF-8.
std::string_view encodingOf(const Properties& properties);
/// False for encodings such as UTF-16, where a line feed's byte may be part of another character.
bool keepsAsciiLineBreaks(std::string_view encoding);

/// Null for a table in UTF-8.
std::unique_ptr<Transcoder> transcoderOf(const FileLayout& layout, bool toWrite);

}  // namespace hqlc

#pragma once

#include "runtime/formats/hadoop/codec_names.h"
#include "runtime/formats/synced_input.h"

// What RCFile inherited from SequenceFile: the end of the header, and markers between records.
namespace hqlc {

/// A length, then that many bytes.
std::string_view takeSized(SyncedInput& input);
uint32_t takeInt(SyncedInput& input);

/// Reads the codec's name if there is one, the metadata, which it returns, and the marker.
Properties takeHeaderEnd(SyncedInput& input, bool isCompressed, SyncedFile& file);
void appendHeaderEnd(std::string& out, const HadoopCodec& codec, const Properties& metadata,
                     std::string_view marker);

/// Passes any markers, and gives the length that starts the next record of the split.
std::optional<uint32_t> takeRecordLength(SyncedInput& input);
void appendMarker(std::string& out, std::string_view marker);
/// Takes the place of a record's length, to announce a marker.
constexpr uint32_t kMarkerEscape = UINT32_MAX;

}  // namespace hqlc

#pragma once

#include "runtime/formats/file_format.h"

// The statistics that Hive keeps among the properties of a table or partition.
namespace hqlc {

constexpr std::string_view kLastDdlTime = "transient_lastDdlTime";

/// The number of rows, if the properties say that it is accurate.
std::optional<uint64_t> accurateRowCount(const Properties& properties);

/// Whether the files are as many and as large as the properties say.
bool matchesRecordedFiles(const Properties& properties, const std::vector<FileInfo>& files);

/// Notes what the files now are, and how many rows they hold if that is known. No column's
/// statistics count as accurate afterwards.
void recordContents(Properties& properties, const Storage& storage,
                    const std::vector<FileInfo>& files, std::optional<uint64_t> rows);

/// The columns whose statistics are accurate.
std::vector<std::string> analyzedColumns(const Properties& properties);
void markColumnsAnalyzed(Properties& properties, const std::vector<std::string>& columns);

}  // namespace hqlc

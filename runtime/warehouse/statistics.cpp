#include "runtime/warehouse/statistics.h"

#include <set>

#include "common/catalog/storage_formats.h"
#include "common/strings.h"

namespace hqlc {
namespace {

/// Its value is JSON: {"BASIC_STATS":"true","COLUMN_STATS":{"a":"true"}}
constexpr char kAccurate[] = "COLUMN_STATS_ACCURATE";
constexpr std::string_view kBasic = R"("BASIC_STATS":"true")";
constexpr std::string_view kColumns = R"("COLUMN_STATS":{)";
constexpr std::string_view kColumnEnd = R"(":"true")";

bool hasBasicStatistics(const Properties& properties) {
  return lookup(properties, kAccurate).value_or("").find(kBasic) != std::string_view::npos;
}

uint64_t totalSize(const std::vector<FileInfo>& files) {
  uint64_t bytes = 0;
  for (const FileInfo& file : files) bytes += file.size;
  return bytes;
}

}  // namespace

bool matchesRecordedFiles(const Properties& properties, const std::vector<FileInfo>& files) {
  return lookup(properties, "numFiles") == std::to_string(files.size()) &&
         lookup(properties, "totalSize") == std::to_string(totalSize(files));
}

std::optional<uint64_t> accurateRowCount(const Properties& properties) {
  const std::optional<int64_t> rows = toInteger(lookup(properties, "numRows").value_or(""));
  if (!rows || *rows < 0 || !hasBasicStatistics(properties)) return std::nullopt;
  return *rows;
}

void recordContents(Properties& properties, const Storage& storage,
                    const std::vector<FileInfo>& files, std::optional<uint64_t> rows) {
  const uint64_t bytes = totalSize(files);
  properties["numFiles"] = std::to_string(files.size());
  properties["totalSize"] = std::to_string(bytes);
  if (!rows) {
    properties.erase(kAccurate);
    // As after Hive's LOAD, counts that there were go back to 0.
    for (const char* key : {"numRows", "rawDataSize"}) {
      if (properties.contains(key)) properties[key] = "0";
    }
    return;
  }
  const bool hasLineBreaks = containerOfInputFormat(storage.inputFormat) == Container::Text;
  properties["numRows"] = std::to_string(*rows);
  properties["rawDataSize"] =
      std::to_string(hasLineBreaks && bytes >= *rows ? bytes - *rows : bytes);
  properties[kAccurate] = "{" + std::string(kBasic) + "}";
}

std::vector<std::string> analyzedColumns(const Properties& properties) {
  std::vector<std::string> columns;
  const std::string_view state = lookup(properties, kAccurate).value_or("");
  const size_t start = state.find(kColumns);
  if (start == std::string_view::npos) return columns;
  for (const std::string_view member : split(state.substr(start + kColumns.size()), ',')) {
    const size_t end = member.rfind(kColumnEnd);
    if (end != std::string_view::npos && end > 0) columns.emplace_back(member.substr(1, end - 1));
  }
  return columns;
}

void markColumnsAnalyzed(Properties& properties, const std::vector<std::string>& columns) {
  const std::vector<std::string> earlier = analyzedColumns(properties);
  std::set<std::string> names(earlier.begin(), earlier.end());
  names.insert(columns.begin(), columns.end());
  if (names.empty()) return;
  std::string state = hasBasicStatistics(properties) ? "{" + std::string(kBasic) + "," : "{";
  state += kColumns;
  for (const std::string& name : names) state += '"' + name + std::string(kColumnEnd) + ',';
  state.back() = '}';
  properties[kAccurate] = state + '}';
}

}  // namespace hqlc

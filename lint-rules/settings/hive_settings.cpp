#include "lint-rules/settings/hive_settings.h"

#include <algorithm>
#include <map>

#include "common/strings.h"

namespace hqlc::lint {
namespace {

constexpr std::string_view kHivePrefix = "hive.";

constexpr std::pair<SettingType, std::string_view> kSettingKeys[] = {
#include "lint-rules/settings/hive_settings.def"
};

constexpr std::pair<std::string_view, std::string_view> kSettingChoices[] = {
    {"default.fileformat", "textfile sequencefile rcfile orc parquet"},
    {"default.fileformat.managed", "none textfile sequencefile rcfile orc parquet"},
    {"exec.dynamic.partition.mode", "strict nonstrict"},
    {"exec.orc.split.strategy", "hybrid bi etl"},
    {"exec.temporary.table.storage", "memory ssd default"},
    {"execution.engine", "mr tez spark"},
    {"execution.mode", "container llap"},
    {"fetch.task.conversion", "none minimal more"},
    {"llap.execution.mode", "auto none all map only"},
    {"mapred.mode", "strict nonstrict"},
    {"materializedview.fileformat", "none textfile sequencefile rcfile orc parquet"},
    {"msck.path.validation", "throw skip ignore"},
    {"query.result.fileformat", "textfile sequencefile rcfile llap"},
    {"server2.logging.operation.level", "none execution performance verbose"},
    {"stageid.rearrange", "none idonly traverse execution"},
    {"support.quoted.identifiers", "none column standard"},
    {"vectorized.adaptor.usage.mode", "none chosen all"},
};

constexpr std::string_view kOpenFamilies[] = {
    "avro.",    "blobstore.", "compactor.", "druid.",     "hbase.",   "iceberg.",
    "kafka.",   "kudu.",      "llap.",      "metastore.", "mr3.",     "notification.",
    "parquet.", "repl.",      "scheduled.", "security.",  "server2.", "spark.",
    "sql.",     "streaming.", "test.",      "tez.",       "txn.",     "zookeeper."};

const std::map<std::string_view, SettingType>& settingTypes() {
  static const auto kTypes = [] {
    std::map<std::string_view, SettingType> types;
    for (const auto& [type, lines] : kSettingKeys) {
      for (const std::string_view line : split(trim(lines), '\n')) {
        for (const std::string_view key : split(line, ' ')) types.emplace(key, type);
      }
    }
    return types;
  }();
  return kTypes;
}

}  // namespace

std::optional<HiveSetting> findSetting(std::string_view key) {
  if (!key.starts_with(kHivePrefix)) return std::nullopt;
  const auto found = settingTypes().find(key.substr(kHivePrefix.size()));
  if (found == settingTypes().end()) return std::nullopt;
  HiveSetting setting{found->second};
  if (setting.type == SettingType::Boolean) setting.choices = {"true", "false"};
  for (const auto& [name, choices] : kSettingChoices) {
    if (name != found->first) continue;
    for (const std::string_view choice : split(choices, ' ')) setting.choices.emplace_back(choice);
  }
  return setting;
}

std::optional<std::string> nearestSetting(std::string_view key) {
  key.remove_prefix(kHivePrefix.size());
  std::optional<std::string> nearest;
  size_t fewest = 3;
  for (const auto& [known, type] : settingTypes()) {
    if (known.size() >= key.size() + fewest || key.size() >= known.size() + fewest) continue;
    if (const size_t edits = editDistance(key, known); edits < fewest) {
      fewest = edits;
      nearest = std::string(kHivePrefix).append(known);
    }
  }
  return nearest;
}

bool isInOpenFamily(std::string_view key) {
  return std::any_of(
      std::begin(kOpenFamilies), std::end(kOpenFamilies),
      [&](std::string_view family) { return key.substr(kHivePrefix.size()).starts_with(family); });
}

}  // namespace hqlc::lint

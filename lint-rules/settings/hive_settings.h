#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// The `hive.*` keys of Hive 2 to 4, and those retired before. Keys are in lower case.
namespace hqlc::lint {

enum class SettingType : uint8_t { Text, Boolean, Int, Long, Float, Size, Time };

struct HiveSetting {
  SettingType type = SettingType::Text;
  /// In lower case. If not empty, the only values that it takes.
  std::vector<std::string> choices;
};

std::optional<HiveSetting> findSetting(std::string_view key);
/// A key within two edits.
std::optional<std::string> nearestSetting(std::string_view key);
/// Whether the key belongs to a server, an engine or a plug-in whose keys are not all listed.
bool isInOpenFamily(std::string_view key);

}  // namespace hqlc::lint

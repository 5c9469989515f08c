#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace hqlc {

/// Text keys and values: settings, variables, and the properties of tables and SerDes.
using Properties = std::map<std::string, std::string, std::less<>>;

std::optional<std::string_view> lookup(const Properties& properties, std::string_view key);

/// What SET has changed, over Hive's defaults. Any key is accepted.
class Settings {
 public:
  void set(std::string key, std::string value) { values_[std::move(key)] = std::move(value); }
  void reset(std::string_view key) { values_.erase(std::string(key)); }
  const Properties& changed() const { return values_; }

  /// The value that was set, or else the default in `setting_defaults.cpp`.
  std::optional<std::string_view> find(std::string_view key) const;
  std::string_view text(std::string_view key) const { return find(key).value_or(""); }
  /// As in Hadoop, anything but true or false means the default.
  bool flag(std::string_view key) const;
  int64_t integer(std::string_view key) const;

  /// The major version whose language is accepted: 2, 3 or 4.
  int hiveVersion = 3;

 private:
  Properties values_;
};

/// The defaults of the keys that hqlc acts on.
const Properties& settingDefaults();

}  // namespace hqlc

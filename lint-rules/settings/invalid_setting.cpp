#include <algorithm>

#include "common/strings.h"
#include "lint-rules/context.h"
#include "lint-rules/settings/hive_settings.h"
#include "lint-rules/support/expressions.h"

namespace hqlc::lint {
namespace {

bool isNumberWithUnit(std::string_view value, std::initializer_list<std::string_view> units) {
  const size_t digits = std::min(value.find_first_not_of("-0123456789"), value.size());
  return toInteger(value.substr(0, digits)) &&
         (digits == value.size() || isAnyOf(trim(value.substr(digits)), units));
}

/// What the setting takes, if the lower-case value is not that; else empty.
std::string_view unmetNeed(SettingType type, const std::string& value) {
  const std::optional<int64_t> integer =
      toInteger(std::string_view(value).substr(value.starts_with('+') ? 1 : 0));
  switch (type) {
    case SettingType::Int:
      return integer && *integer == static_cast<int32_t>(*integer)
                 ? ""
                 : "a whole number up to 2147483647";
    case SettingType::Long: return integer ? "" : "a whole number";
    case SettingType::Float:
      return numberOf(Value::ofString(value.substr(0, value.find_last_not_of("fd") + 1)))
                 ? ""
                 : "a number";
    case SettingType::Size:
      return isNumberWithUnit(value, {"b", "bytes", "kb", "mb", "gb", "tb", "pb"})
                 ? ""
                 : "a size, such as 256mb";
    case SettingType::Time:
      return !value.empty() && isNumberWithUnit(value.substr(0, value.find_first_of("dhlmnsu")), {})
                 ? ""
                 : "a time, such as 30s";
    default: return "";
  }
}

void checkSettingValue(std::string_view key, const HiveSetting& setting, const ast::Text& written,
                       Context& lint) {
  const std::string value = toLower(written.value);
  if (value.size() >= 2 && (value[0] == '\'' || value[0] == '"') && value.back() == value[0]) {
    lint.report(written.span, "the quotes become part of the value")
        .withFix(Safety::Unsafe, "remove them",
                 {{written.span, written.value.substr(1, value.size() - 2)}});
    return;
  }
  if (const std::string_view need = unmetNeed(setting.type, value); !need.empty())
    lint.report(written.span, "{} takes {}", key, need);
  const std::vector<std::string>& choices = setting.choices;
  if (choices.empty() || std::find(choices.begin(), choices.end(), value) != choices.end()) return;
  Diagnostic& finding = lint.report(written.span, "{} takes one of {}", key, join(choices, ", "));
  std::optional<std::string> meant = closestMatch(value, choices);
  if (setting.type == SettingType::Boolean && !meant &&
      isAnyOf(value, {"yes", "on", "1", "no", "off", "0"}))
    meant = isAnyOf(value, {"yes", "on", "1"}) ? "true" : "false";
  if (meant)
    finding.withFix(Safety::Unsafe, fmt::format("did you mean {}?", *meant),
                    {{written.span, *meant}});
}

void checkInvalidSetting(Context& lint) {
  const auto* set = lint.syntax.as<ast::Set>();
  if (set == nullptr || !set->value || set->key.opaque) return;
  constexpr std::string_view kPrefix = "hiveconf:";
  const std::string_view prefix = set->key.value.starts_with(kPrefix) ? kPrefix : "";
  const std::string key = toLower(set->key.value.substr(prefix.size()));
  const bool runsOn = (key + set->value.value).find_first_of("\r\n") != std::string::npos;
  if (!key.starts_with("hive.") || (runsOn && lint.isEnabled("set-swallows-statement"))) return;
  if (const std::optional<HiveSetting> setting = findSetting(key)) {
    if (!set->value.opaque) checkSettingValue(key, *setting, set->value, lint);
    return;
  }
  const std::optional<std::string> meant = nearestSetting(key);
  if (!meant && isInOpenFamily(key)) return;
  Diagnostic& finding = lint.report(set->key.span, "Hive has no setting '{}'", key);
  if (meant)
    finding.withFix(Safety::Unsafe, fmt::format("did you mean {}?", *meant),
                    {{set->key.span, std::string(prefix) + *meant}});
}

}  // namespace

extern const Rule kInvalidSetting{
    .name = "invalid-setting",
    .severity = Severity::Warning,
    .summary =
        "SET names a `hive.*` key that no version has, or gives it a value that it cannot take.",
    .why =
        "Hive takes `yes` for a boolean, a value in quotes, and any misspelt partition mode "
        "without complaint, and then behaves as if it had not been set.",
    .bad = "SET hive.exec.dynamic.partition.mode=nostrict;",
    .good = "SET hive.exec.dynamic.partition.mode=nonstrict;",
    .fix = "Unsafe fix: uses the nearest key or value.",
    .check = checkInvalidSetting,
};

}  // namespace hqlc::lint

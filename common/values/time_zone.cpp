#include "common/values/time_zone.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <map>
#include <mutex>
#include <vector>

#include "common/diagnostic.h"
#include "common/strings.h"
#include "common/values/calendar.h"

namespace hqlc {
namespace {

constinit thread_local const TimeZone* sessionZone = nullptr;

constexpr std::pair<std::string_view, std::string_view> kJavaShortNames[] = {
    {"ACT", "Australia/Darwin"},
    {"AET", "Australia/Sydney"},
    {"AGT", "America/Argentina/Buenos_Aires"},
    {"ART", "Africa/Cairo"},
    {"AST", "America/Anchorage"},
    {"BET", "America/Sao_Paulo"},
    {"BST", "Asia/Dhaka"},
    {"CAT", "Africa/Harare"},
    {"CNT", "America/St_Johns"},
    {"CST", "America/Chicago"},
    {"CTT", "Asia/Shanghai"},
    {"EAT", "Africa/Addis_Ababa"},
    {"ECT", "Europe/Paris"},
    {"EST", "-05:00"},
    {"HST", "-10:00"},
    {"IET", "America/Indiana/Indianapolis"},
    {"IST", "Asia/Kolkata"},
    {"JST", "Asia/Tokyo"},
    {"MIT", "Pacific/Apia"},
    {"MST", "-07:00"},
    {"NET", "Asia/Yerevan"},
    {"NST", "Pacific/Auckland"},
    {"PLT", "Asia/Karachi"},
    {"PNT", "America/Phoenix"},
    {"PRT", "America/Puerto_Rico"},
    {"PST", "America/Los_Angeles"},
    {"SST", "Pacific/Guadalcanal"},
    {"VST", "Asia/Ho_Chi_Minh"},
};

/// "UTC", "Z", "+8", "+0530", "GMT-07:00" and the like.
std::optional<int32_t> parseFixedOffset(std::string_view text) {
  if (text == "Z" || text == "Etc/UTC" || text == "UTC" || text == "GMT") return 0;
  if (text.starts_with("UTC") || text.starts_with("GMT")) text.remove_prefix(3);
  if (text.size() < 2 || (text[0] != '+' && text[0] != '-')) return std::nullopt;
  std::string digits(text.substr(1));
  if (digits.size() > 3 && digits[digits.size() - 3] == ':') digits.erase(digits.size() - 3, 1);
  if (digits.size() <= 2) digits += "00";
  const auto number = toInteger(digits);
  if (!number || *number < 0 || *number > 2359 || *number % 100 > 59) return std::nullopt;
  const auto seconds = static_cast<int32_t>(*number / 100 * 3600 + *number % 100 * 60);
  return text[0] == '-' ? -seconds : seconds;
}

std::string localZoneName() {
  if (const char* name = std::getenv("TZ")) return name + (name[0] == ':' ? 1 : 0);
  char target[256];
  const std::string_view path(
      target, std::max<ssize_t>(0, readlink("/etc/localtime", target, sizeof target)));
  constexpr std::string_view kFolder = "zoneinfo/";
  const size_t at = path.find(kFolder);
  return at == std::string_view::npos ? "UTC" : std::string(path.substr(at + kFolder.size()));
}

}  // namespace

/// The library locks and allocates for each question, so its answers up to 2100 are kept in a
/// table.
struct TimeZone::Rules {
  static constexpr int64_t kTableEnd = daysFromCivil(2100, 1, 1) * kSecondsPerDay;
  /// Before any zone's first change.
  static constexpr int64_t kTableStart = daysFromCivil(1800, 1, 1) * kSecondsPerDay;

  explicit Rules(const std::chrono::time_zone* zone) : zone(zone) {
    for (int64_t at = kTableStart; at < kTableEnd;) {
      const std::chrono::sys_info period = periodAt(at);
      at = period.end.time_since_epoch().count();
      ends.push_back(at);
      offsets.push_back(static_cast<int32_t>(period.offset.count()));
    }
  }

  std::chrono::sys_info periodAt(int64_t seconds) const {
    // The calendar repeats every 400 years, and with it the last rule.
    constexpr int64_t kCycle = 146'097 * kSecondsPerDay;
    if (seconds > kTableEnd) seconds = kTableEnd + (seconds - kTableEnd) % kCycle;
    return zone->get_info(
        std::chrono::sys_seconds(std::chrono::seconds(std::max(seconds, kTableStart))));
  }

  int32_t offsetAt(int64_t seconds) const {
    if (seconds >= kTableEnd) return static_cast<int32_t>(periodAt(seconds).offset.count());
    return offsets[std::upper_bound(ends.begin(), ends.end(), seconds) - ends.begin()];
  }

  static std::shared_ptr<const Rules> load(std::string_view name) {
    static std::mutex mutex;
    static std::map<std::string, std::shared_ptr<const Rules>, std::less<>> loaded;
    const std::lock_guard lock(mutex);
    if (const auto found = loaded.find(name); found != loaded.end()) return found->second;
    std::shared_ptr<const Rules>& rules = loaded[std::string(name)];
    try {
      rules = std::make_shared<const Rules>(std::chrono::locate_zone(name));
    } catch (const std::runtime_error&) {
      return nullptr;  // There is no such zone.
    }
    return rules;
  }

  const std::chrono::time_zone* zone;
  std::vector<int64_t> ends;
  std::vector<int32_t> offsets;
};

const TimeZone& TimeZone::local() {
  static const TimeZone kLocal = find(localZoneName()).value_or(TimeZone());
  return kLocal;
}

const TimeZone& TimeZone::session() { return sessionZone != nullptr ? *sessionZone : local(); }

void TimeZone::setSession(std::string_view name) {
  if (name.empty() || equalsIgnoreCase(name, "local")) {
    sessionZone = nullptr;
    return;
  }
  // Zones are never freed, since other threads may be using them.
  static std::mutex mutex;
  static std::map<std::string, TimeZone, std::less<>> used;
  const std::lock_guard lock(mutex);
  auto known = used.find(name);
  if (known == used.end()) {
    const std::optional<TimeZone> zone = find(name);
    if (!zone) fail("there is no time zone named '{}'", name);
    known = used.emplace(name, *zone).first;
  }
  sessionZone = &known->second;
}

const TimeZone* SessionZoneScope::current() { return sessionZone; }
SessionZoneScope::SessionZoneScope(const TimeZone* zone) : outer_(sessionZone) {
  sessionZone = zone;
}
SessionZoneScope::~SessionZoneScope() { sessionZone = outer_; }

std::optional<TimeZone> TimeZone::find(std::string_view name) {
  TimeZone zone;
  zone.name_ = name;
  for (const auto& [shortName, fullName] : kJavaShortNames)
    if (name == shortName) name = fullName;
  if (const auto offset = parseFixedOffset(name)) {
    zone.fixedOffset_ = *offset;
    return zone;
  }
  zone.rules_ = Rules::load(name);
  if (!zone.rules_) return std::nullopt;
  return zone;
}

std::string TimeZone::abbreviation(int64_t utcSeconds) const {
  if (rules_) return rules_->periodAt(utcSeconds).abbrev;
  return name_ == "Etc/UTC" ? "UTC" : name_;
}

int32_t TimeZone::offsetAt(int64_t utcSeconds) const {
  return rules_ ? rules_->offsetAt(utcSeconds) : fixedOffset_;
}

Int128 TimeZone::toLocal(Int128 utc) const {
  return utc + makeTimestamp(offsetAt(splitTimestamp(utc).seconds));
}

Int128 TimeZone::toUtc(Int128 local, Overlap overlap) const {
  if (!rules_) return local - makeTimestamp(fixedOffset_);
  const int64_t seconds = splitTimestamp(local).seconds;
  const int32_t before = offsetAt(seconds - kSecondsPerDay);
  const int32_t after = offsetAt(seconds + kSecondsPerDay);
  const bool useAfter = before != after && offsetAt(seconds - after) == after &&
                        (overlap == Overlap::Later || offsetAt(seconds - before) != before);
  return local - makeTimestamp(useAfter ? after : before);
}

}  // namespace hqlc

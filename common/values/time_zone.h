#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/values/datum.h"

namespace hqlc {

/// Cheap to copy and safe to share between threads. The tz database is read only when a zone other
/// than UTC or a fixed offset is asked for.
class TimeZone {
 public:
  /// UTC.
  TimeZone() = default;
  /// The zone of the process: TZ, or else the system's.
  static const TimeZone& local();
  /// The zone in which TIMESTAMP WITH LOCAL TIME ZONE is read and shown: `hive.local.time.zone`.
  /// Each thread has its own; it is `local()` until it is set.
  static const TimeZone& session();
  /// Takes "LOCAL" too. Throws Error if there is no such zone.
  static void setSession(std::string_view name);
  /// By any name that Java knows: "Europe/Paris", "PST", "UTC", "GMT+8", "-07:00".
  static std::optional<TimeZone> find(std::string_view name);

  const std::string& name() const { return name_; }
  /// Such as "PDT", at an instant given in seconds since 1970.
  std::string abbreviation(int64_t utcSeconds) const;
  /// In seconds east of Greenwich.
  int32_t offsetAt(int64_t utcSeconds) const;
  /// The wall clock at an instant.
  Int128 toLocal(Int128 utc) const;

  /// Which instant a time that occurs twice means: java.time says the earlier, java.util the later.
  enum class Overlap : uint8_t { Earlier, Later };
  /// The instant of a wall-clock time. One that is skipped moves forward by the gap.
  Int128 toUtc(Int128 local, Overlap overlap = Overlap::Earlier) const;

 private:
  struct Rules;

  std::string name_ = "UTC";
  int32_t fixedOffset_ = 0;
  std::shared_ptr<const Rules> rules_;
};

/// While it lives, this thread has the session zone that `current` gave on another.
class SessionZoneScope {
 public:
  /// Null stands for the local zone, which need not be loaded for this.
  static const TimeZone* current();

  explicit SessionZoneScope(const TimeZone* zone);
  ~SessionZoneScope();
  SessionZoneScope(const SessionZoneScope&) = delete;
  SessionZoneScope& operator=(const SessionZoneScope&) = delete;

 private:
  const TimeZone* outer_;
};

}  // namespace hqlc

#include "driver/write/file_listing.h"

#include <fmt/format.h>
#include <grp.h>
#include <pwd.h>

#include <array>
#include <ctime>

namespace hqlc {
namespace {

std::string ownerText(const FileStatus& status) {
  std::array<char, 4096> buffer{};
  passwd user{};
  passwd* foundUser = nullptr;
  getpwuid_r(status.user, &user, buffer.data(), buffer.size(), &foundUser);
  const std::string userName = foundUser != nullptr ? user.pw_name : std::to_string(status.user);
  group team{};
  group* foundGroup = nullptr;
  getgrgid_r(status.group, &team, buffer.data(), buffer.size(), &foundGroup);
  return userName + " " + (foundGroup != nullptr ? team.gr_name : std::to_string(status.group));
}

}  // namespace

std::string minuteText(int64_t seconds) {
  const std::time_t time = seconds;
  std::tm local{};
  std::array<char, 32> text{};
  return {text.data(),
          std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M", localtime_r(&time, &local))};
}

std::string roundedSize(uint64_t bytes) {
  if (bytes < 1024) return std::to_string(bytes);
  const char* unit = "KMGTPE";
  double amount = static_cast<double>(bytes) / 1024;
  for (; amount >= 1024; amount /= 1024) ++unit;
  return fmt::format("{:.1f} {}", amount, *unit);
}

std::string longListing(const FileStatus& status, bool roundsSize) {
  std::string mode = status.isFolder() ? "drwxrwxrwx" : "-rwxrwxrwx";
  for (size_t bit = 0; bit < 9; ++bit) {
    if ((status.mode >> bit & 1) == 0) mode[9 - bit] = '-';
  }
  const uint64_t size = status.isFolder() ? 0 : status.size;
  return fmt::format("{} {:>3} {} {:>10} {}", mode, status.isFolder() ? "-" : "1",
                     ownerText(status), roundsSize ? roundedSize(size) : std::to_string(size),
                     minuteText(status.modified));
}

}  // namespace hqlc

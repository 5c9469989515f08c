#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "common/memory.h"
#include "common/values/calendar.h"

namespace hqlc {

/// A date pattern of only short literal text and yyyy, MM, dd, HH, mm and ss, as most are. Its text
/// is one shuffle of the time's fourteen digits.
class PlainPattern {
 public:
  PlainPattern();

  /// False if the part is not plain or makes the text too long. A letter of 0 is literal text.
  bool add(char letter, std::string_view text);
  /// For the years 1 to 9999.
  StringRef format(CivilDate date, uint32_t secondOfDay, Arena& arena) const;

 private:
  static constexpr size_t kLongest = 32;

  /// The text follows its size, as in a StringRef.
  static constexpr size_t kTextAt = sizeof(uint32_t);

  /// For each byte, its place in yyyyMMdd00HHmmss, and what is added to the digit there.
  std::array<uint8_t, kTextAt + kLongest> places_;
  std::array<uint8_t, kTextAt + kLongest> added_{};
  size_t size_ = 0;
};

}  // namespace hqlc

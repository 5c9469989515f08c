#include "common/values/plain_pattern.h"

#include <hwy/highway.h>

namespace hqlc {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::string_view kDigitLetters = "yyyyMMdd  HHmmss";
/// A shuffle gives zero for this place.
constexpr uint8_t kNoDigit = 0x80;

}  // namespace

PlainPattern::PlainPattern() { places_.fill(kNoDigit); }

bool PlainPattern::add(char letter, std::string_view text) {
  const size_t first = kDigitLetters.find(letter);
  const bool isField = first != std::string_view::npos && text.size() == (letter == 'y' ? 4 : 2);
  if ((letter != 0 && !isField) || size_ + text.size() > kLongest) return false;
  for (size_t index = 0; index < text.size(); ++index, ++size_) {
    places_[kTextAt + size_] = isField ? first + index : kNoDigit;
    added_[kTextAt + size_] = isField ? '0' : text[index];
  }
  added_[0] = size_;
  return true;
}

HWY_ATTR StringRef PlainPattern::format(CivilDate date, uint32_t secondOfDay, Arena& arena) const {
  const auto fourOf = [](uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
    return a | b << 16 | c << 32 | d << 48;
  };
  const auto year = static_cast<uint32_t>(date.year);
  const uint32_t hours = secondOfDay / 3600;
  const uint32_t minutes = secondOfDay / 60;
  const hn::Full128<uint16_t> pairs;
  const auto values = hn::BitCast(
      pairs, hn::Dup128VecFromValues(
                 hn::Full128<uint64_t>(), fourOf(year / 100, year % 100, date.month, date.day),
                 fourOf(0, hours, minutes - 60 * hours, secondOfDay - 60 * minutes)));
  const auto tens = hn::MulHigh(values, hn::Set(pairs, 65536 / 10 + 1));
  const auto ones = hn::Sub(values, hn::Mul(tens, hn::Set(pairs, 10)));
  const hn::Full128<uint8_t> bytes;
  const auto digits = hn::BitCast(bytes, hn::Or(tens, hn::ShiftLeft<8>(ones)));
  const auto write = [&](size_t from, void* to) HWY_ATTR {
    const auto placed = hn::TableLookupBytesOr0(digits, hn::LoadU(bytes, places_.data() + from));
    hn::StoreU(hn::Or(placed, hn::LoadU(bytes, added_.data() + from)), bytes,
               static_cast<uint8_t*>(to));
  };
  StringRef result;
  write(0, &result);
  if (size_ <= StringRef::kInline) return result;
  char* text = arena.allocate(kLongest);
  for (size_t at = 0; at < kLongest; at += 16) write(kTextAt + at, text + at);
  result.relocate(text);
  return result;
}

}  // namespace hqlc

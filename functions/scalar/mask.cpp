#include <algorithm>

#include "common/values/calendar.h"
#include "common/values/decimal.h"
#include "common/values/text.h"
#include "common/values/utf8.h"
#include "functions/framework/arguments.h"
#include "functions/framework/definitions.h"
#include "functions/framework/signature.h"
#include "functions/scalar/unicode.h"

namespace hqlc::functions {
namespace {

enum class Extent : uint8_t { All, First, Last, AllButFirst, AllButLast };

/// As a replacement, leaves the original.
constexpr int32_t kKeep = -1;

struct Mask {
  Extent extent;
  int32_t count = 4;
  int32_t upper = 'X';
  int32_t lower = 'x';
  int32_t digit = 'n';
  int32_t other = kKeep;
  int32_t number = 1;
  int32_t day = 1;
  /// From 0.
  int32_t month = 0;
  int32_t year = 0;

  bool covers(int64_t index, int64_t size) const {
    switch (extent) {
      case Extent::First: return index < count;
      case Extent::Last: return index >= size - count;
      case Extent::AllButFirst: return index >= count;
      case Extent::AllButLast: return index < size - count;
      default: return true;
    }
  }

  int32_t replacementOf(char32_t character) const {
    switch (classOf(character)) {
      case CharacterClass::Upper: return upper;
      case CharacterClass::Lower: return lower;
      case CharacterClass::Digit: return digit;
      default: return other;
    }
  }

  void appendMasked(std::string& out, std::string_view text) const {
    const auto size = static_cast<int64_t>(countCharacters(text));
    int64_t index = 0;
    for (size_t at = 0; at < text.size();) {
      const char32_t character = readCharacter(text, at);
      const int32_t replacement = covers(index++, size) ? replacementOf(character) : kKeep;
      appendCharacter(out, replacement < 0 ? character : replacement);
    }
  }

  int64_t maskedInteger(Int128 value) const {
    const int size = value == 0 ? 0 : countDigits(value);
    Int128 masked = 0;
    for (int i = 0; i < size; ++i)
      masked = masked * 10 +
               (covers(i, size) ? number : magnitudeOf(value) / powerOfTen(size - 1 - i) % 10);
    return static_cast<int64_t>(value < 0 ? -masked : masked);
  }

  int32_t maskedDate(int32_t days) const {
    const CivilDate date = civilFromDays(days);
    return daysFromCivil(year == kKeep ? date.year : year, month == kKeep ? date.month : month + 1,
                         day == kKeep ? date.day : day);
  }
};

/// A setting that is missing, NULL or not constant keeps its default.
Mask readMask(const CallSite& call, Extent extent) {
  Mask mask = {extent};
  size_t index = 1;
  const auto read = [&](int32_t& setting, bool isCharacter, int32_t least, int32_t most) {
    const std::optional<Value> given =
        index < call.types.size() ? constantArgument(call, index) : std::nullopt;
    const size_t at = index++;
    if (!given || given->isNull() || (given->type().isText() && given->bytes().empty())) return;
    size_t start = 0;
    const auto value = isCharacter && given->type().isText()
                           ? static_cast<int32_t>(readCharacter(given->bytes(), start))
                           : constantAs(call, at, TypeKind::Int).datum().as<int32_t>();
    if (value >= least && value <= most) setting = value;
  };
  if (extent != Extent::All) read(mask.count, false, INT32_MIN, INT32_MAX);
  for (int32_t* character : {&mask.upper, &mask.lower, &mask.digit, &mask.other})
    read(*character, true, kKeep, 0x10FFFF);
  read(mask.number, false, 0, 9);
  read(mask.day, false, kKeep, 31);
  read(mask.month, false, kKeep, 11);
  read(mask.year, false, kKeep, 9999);
  if (mask.day == 0) mask.day = 1;
  return mask;
}

template <Extent kExtent>
BoundFunction resolveMask(const CallSite& call) {
  requireCount(call, 1, kAnyNumber);
  requirePrimitives(call);
  const Type& type = call.types[0];
  if (!type.isText() && !type.isInteger() && !type.is(TypeKind::Date))
    return bindConstant(call.types, Value(TypeKind::String));
  const Type result = type.is(TypeKind::Char)      ? Type::fixedChar(255)
                      : type.is(TypeKind::Varchar) ? Type::varchar(65535)
                                                   : type;
  const auto body = [type, mask = readMask(call, kExtent)](const Datum* arguments,
                                                           Scratch& scratch) {
    const Datum& value = arguments[0];
    if (value.isNull) return value;
    if (type.is(TypeKind::Date)) return Datum::of(mask.maskedDate(value.as<int32_t>()));
    if (type.isInteger()) {
      const int64_t masked = mask.maskedInteger(integerOf(value, type.physical()));
      if (type.is(TypeKind::TinyInt)) return toDatum(static_cast<int8_t>(masked));
      return type.is(TypeKind::SmallInt) ? toDatum(static_cast<int16_t>(masked)) : toDatum(masked);
    }
    std::string padded;  // A CHAR's padding is masked too.
    if (type.is(TypeKind::Char)) appendText(padded, type, value);
    mask.appendMasked(scratch.text, padded.empty() ? value.bytes() : padded);
    return toDatum(padded.empty() ? scratch.keptText() : withoutPadding(scratch.keptText()));
  };
  return seeingNulls(bindScalar(call.types, result, body));
}

constexpr FunctionDef kFunctions[] = {
    scalar(resolveMask<Extent::All>,
           "mask(a [, upper, lower, digit, other, number, day, month, year])",
           "Hides text, an integer or a date behind the given replacements; -1 keeps the original.",
           {"mask('Ab-12')", "Xx-nn"}),
    scalar(resolveMask<Extent::First>, "mask_first_n(a [, n, ...])",
           "Masks the first n characters, 4 by default.", {"mask_first_n('123456')", "nnnn56"}),
    scalar(resolveMask<Extent::Last>, "mask_last_n(a [, n, ...])", "Masks the last n characters.",
           {"mask_last_n('123456', 2)", "1234nn"}),
    scalar(resolveMask<Extent::AllButFirst>, "mask_show_first_n(a [, n, ...])",
           "Masks all but the first n characters.", {"mask_show_first_n('123456', 2)", "12nnnn"}),
    scalar(resolveMask<Extent::AllButLast>, "mask_show_last_n(a [, n, ...])",
           "Masks all but the last n characters.", {"mask_show_last_n(987654, 2)", "111154"}),
};

}  // namespace

extern const FunctionTable kMaskFunctions = kFunctions;

}  // namespace hqlc::functions

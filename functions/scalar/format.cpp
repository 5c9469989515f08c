#include <algorithm>
#include <charconv>
#include <cmath>

#include "common/values/text.h"
#include "functions/coercion.h"
#include "functions/framework/arguments.h"
#include "functions/framework/definitions.h"
#include "functions/framework/kernels.h"
#include "functions/scalar/java_format.h"
#include "functions/scalar/rounding.h"

namespace hqlc::functions {
namespace {

using Text = std::string_view;

BoundFunction resolvePrintf(const CallSite& call) {
  requireCount(call, 1, kAnyNumber);
  requireText(call, 0);
  requirePrimitives(call);
  std::vector<Type> types = call.types;
  for (Type& type : types)
    if (type.is(TypeKind::Decimal)) type = TypeKind::Double;
  return seeingNulls(
      bindScalar(types, TypeKind::String, [types](const Datum* arguments, Scratch& scratch) {
        if (arguments[0].isNull) return Datum();
        appendJavaFormat(scratch.text, arguments[0].bytes(), std::span(types).subspan(1),
                         arguments + 1);
        return scratch.textDatum();
      }));
}

/// A pattern of Java's DecimalFormat.
struct NumberPattern {
  struct Affixes {
    std::string prefix;
    std::string suffix;
  };

  /// The most places that Java prints.
  static constexpr int kMostPlaces = 340;

  explicit NumberPattern(int places)
      : negative{"-"}, fewestWhole(1), fewestPlaces(places), mostPlaces(places), groupSize(3) {}

  explicit NumberPattern(Text pattern) {
    Text rest = pattern;
    positive.prefix = takeAffix(rest, "#0,.;");
    readDigits(takeDigits(rest), pattern);
    if (rest.starts_with("E0"))
      exponentDigits = static_cast<int>(takeDigits(rest = rest.substr(1)).size());
    positive.suffix = takeAffix(rest, ";");
    negative = {"-" + positive.prefix, positive.suffix};
    if (rest.size() < 2) return;
    negative.prefix = takeAffix(rest = rest.substr(1), "#0,.");
    takeDigits(rest);
    negative.suffix = takeAffix(rest, ";");
  }

  static Text takeDigits(Text& rest) {
    const Text digits = rest.substr(0, rest.find_first_not_of("#0,."));
    rest.remove_prefix(digits.size());
    return digits;
  }

  std::string takeAffix(Text& rest, Text stops) {
    std::string affix;
    for (bool quoted = false; !rest.empty() && (quoted || stops.find(rest[0]) == Text::npos);
         rest.remove_prefix(1)) {
      if (rest.starts_with("''")) {
        rest.remove_prefix(1);
      } else if (rest[0] == '\'') {
        quoted = !quoted;
        continue;
      }
      if (!quoted && rest[0] == '%') shift = 2;
      affix += rest[0];
    }
    return affix;
  }

  void readDigits(Text digits, Text pattern) {
    const Text whole = digits.substr(0, digits.find('.'));
    const Text fraction = digits.substr(std::min(digits.size(), whole.size() + 1));
    if (fraction.find_first_of(".,") != Text::npos || fraction.find("#0") != Text::npos ||
        whole.ends_with(','))
      fail("'{}' is not a valid pattern for format_number", pattern);
    fewestWhole = static_cast<int>(std::count(whole.begin(), whole.end(), '0'));
    fewestPlaces = static_cast<int>(std::count(fraction.begin(), fraction.end(), '0'));
    mostPlaces = pattern.empty() ? kMostPlaces : static_cast<int>(fraction.size());
    if (const size_t comma = whole.rfind(','); comma != Text::npos)
      groupSize = whole.size() - comma - 1;
    if (pattern.empty()) groupSize = 3;
    // With no zero at all, Java takes the digit beside the point for one.
    if (whole.size() < digits.size() && fewestWhole + fewestPlaces == 0)
      ++(whole.empty() ? fewestPlaces : fewestWhole);
    mostPlaces = std::max(mostPlaces, fewestPlaces);
  }

  std::string digitsOf(Decimal number) const {
    std::string digits =
        plainDigits(roundDecimal(number, mostPlaces, Rounding::HalfEven), mostPlaces);
    int places = mostPlaces;
    for (; places > fewestPlaces && digits.back() == '0'; --places) digits.pop_back();
    if (digits.back() == '.') digits.pop_back();
    if (fewestWhole == 0 && digits.starts_with("0.")) digits.erase(0, 1);
    const auto whole = static_cast<int>(std::min(digits.size(), digits.find('.')));
    digits.insert(0, std::max(0, fewestWhole - whole), '0');
    if (groupSize > 0) groupDigits(digits, groupSize);
    return digits;
  }

  std::string scientificDigitsOf(Decimal number) const {
    const auto exponentOf = [&] {
      return number.unscaled == 0
                 ? 0
                 : countDigits(number.unscaled) - number.scale - std::max(fewestWhole, 1);
    };
    number = roundDecimal(number, mostPlaces - exponentOf(), Rounding::HalfEven);
    const int exponent = exponentOf();
    std::string digits = digitsOf({number.unscaled, number.scale + exponent});
    appendPadded(digits += exponent < 0 ? "E-" : "E", std::abs(exponent), exponentDigits);
    return digits;
  }

  void append(std::string& out, bool isNegative, Text digits) const {
    const Affixes& affixes = isNegative ? negative : positive;
    out.append(affixes.prefix).append(digits).append(affixes.suffix);
  }

  void append(std::string& out, bool isNegative, Decimal number) const {
    append(out, isNegative, exponentDigits > 0 ? scientificDigitsOf(number) : digitsOf(number));
  }

  void append(std::string& out, double value) const {
    if (std::isnan(value)) return void(out += "\uFFFD");
    if (shift > 0) value *= 100;
    if (std::isinf(value)) return append(out, value < 0, "∞");
    Decimal number = javaDigits(std::abs(value));
    if (number.scale == mostPlaces + 1 && number.unscaled % 10 == 5) {
      // Unlike round, this breaks a tie in the printed digits by the exact binary value.
      char text[2 * kMostPlaces];
      const char* end =
          std::to_chars(text, std::end(text), std::abs(value), std::chars_format::fixed, mostPlaces)
              .ptr;
      number.unscaled += end[-1] - '0' == number.unscaled / 10 % 10 ? -1 : 1;
    }
    append(out, std::signbit(value), number);
  }

  Affixes positive;
  Affixes negative;
  int fewestWhole = 0;
  int fewestPlaces = 0;
  int mostPlaces = 0;
  size_t groupSize = 0;
  int exponentDigits = 0;
  /// The power of ten that a percent sign multiplies by.
  int shift = 0;
};

NumberPattern patternOfPlaces(int64_t places) {
  if (places < 0) reject(kWrongArguments, "format_number cannot print {} places", places);
  return NumberPattern(static_cast<int>(std::min<int64_t>(places, NumberPattern::kMostPlaces)));
}

BoundFunction resolveFormatNumber(const CallSite& call) {
  struct State : Scratch {
    Cached<NumberPattern> pattern;
  };
  requireCount(call, 2);
  if (!call.types[0].isNumeric() && !call.types[0].is(TypeKind::Null))
    rejectArgument(call, 0, "a number");
  const bool byPattern = call.types[1].isText();
  if (!byPattern && !isImplicitlyConvertible(call.types[1], TypeKind::BigInt))
    rejectArgument(call, 1, "an integer or a pattern");
  if (const auto places = constantArgument(call, 1); places && !places->isNull() && !byPattern)
    patternOfPlaces(static_cast<int64_t>(places->integer()));
  const Type type = call.types[0].isFloating() ? TypeKind::Double : call.types[0];
  const auto body = [type, byPattern](const Datum* arguments, State& state) {
    const auto format = [&](const NumberPattern& pattern) {
      if (type.isFloating()) return pattern.append(state.text, arguments[0].as<double>());
      const Int128 unscaled = integerOf(arguments[0], type.physical());
      pattern.append(state.text, unscaled < 0, Decimal{unscaled, type.scale() - pattern.shift});
    };
    byPattern ? format(state.pattern.get(arguments[1].bytes()))
              : format(patternOfPlaces(arguments[1].as<int64_t>()));
    return state.textDatum();
  };
  return bindScalar<State>({type, byPattern ? TypeKind::String : TypeKind::BigInt},
                           TypeKind::String, body);
}

constexpr FunctionDef kFunctions[] = {
    scalar(resolvePrintf, "printf(format, a, ...)",
           "Formats as Java's String.format does, except for its date conversions.",
           {"printf('%s has %05.1f%%', 'x', 9.25)", "x has 009.3%"}),
    scalar(resolveFormatNumber, "format_number(x, places | pattern)",
           "The number with commas and fixed places, or by a DecimalFormat pattern; halves round "
           "to even.",
           {"format_number(1234567.891, 2)", "1,234,567.89"}),
};

}  // namespace

extern const FunctionTable kFormatFunctions = kFunctions;

}  // namespace hqlc::functions

#include "functions/scalar/encoding.h"

#include <simdutf.h>

#include <algorithm>
#include <charconv>

#include "common/values/transcoder.h"
#include "functions/framework/arguments.h"
#include "functions/framework/definitions.h"
#include "functions/framework/signature.h"

namespace hqlc::functions {
namespace {

using Text = std::string_view;

Text inBase(Scratch& scratch, uint64_t value, int base) {
  char digits[64];
  const char* end = std::to_chars(digits, std::end(digits), value, base).ptr;
  for (const char* digit = digits; digit != end; ++digit)
    scratch.text += static_cast<char>(*digit >= 'a' ? *digit - 0x20 : *digit);
  return scratch.keptText();
}

Text binaryDigits(Scratch& scratch, int64_t value) { return inBase(scratch, value, 2); }
Text hexOfInteger(Scratch& scratch, int64_t value) { return inBase(scratch, value, 16); }
Text hexOfText(Scratch& scratch, Text text) {
  appendHex(scratch.text, text, kUpperHex);
  return scratch.keptText();
}
Text hexOfBinary(Scratch& scratch, SqlBinary value) { return hexOfText(scratch, value.bytes); }

std::optional<SqlBinary> unhex(Scratch& scratch, Text digits) {
  int byte = 0;
  for (size_t i = 0; i < digits.size(); ++i) {
    if (digitValue(digits[i]) >= 16) return std::nullopt;
    byte = byte * 16 + digitValue(digits[i]);
    if ((digits.size() - i) % 2 == 1) scratch.text += static_cast<char>(std::exchange(byte, 0));
  }
  return SqlBinary{scratch.keptText()};
}

/// Works on 64 bits, unsigned unless the new base is negative. Reading stops at the first character
/// that is not a digit, and a number that is too large becomes the largest.
std::optional<Text> convertBase(Scratch& scratch, Text digits, int32_t from, int32_t to) {
  if (digits.empty() || from < 2 || from > 36 || to < -36 || to > 36 || std::abs(to) < 2)
    return std::nullopt;
  bool negative = digits[0] == '-';
  uint64_t value = 0;
  for (const char digit : digits.substr(negative ? 1 : 0)) {
    if (digitValue(digit) >= from) break;
    if (__builtin_mul_overflow(value, from, &value) ||
        __builtin_add_overflow(value, digitValue(digit), &value)) {
      value = UINT64_MAX;
      break;
    }
  }
  const bool topBit = value >> 63 != 0;
  if (to > 0 && negative) value = topBit ? UINT64_MAX : -value;
  if (to < 0 && topBit) value = -value;
  if (to < 0 && (negative || topBit)) scratch.text = "-";
  return inBase(scratch, value, std::abs(to));
}

Text toBase64(Scratch& scratch, SqlBinary value) {
  scratch.text.resize(simdutf::base64_length_from_binary(value.bytes.size()));
  simdutf::binary_to_base64(value.bytes.data(), value.bytes.size(), scratch.text.data());
  return scratch.keptText();
}

/// Skips whatever is not a letter of either Base64 alphabet.
SqlBinary fromBase64(Scratch& scratch, Text text) {
  for (const char letter : text.substr(0, text.find('=')))
    if (simdutf::base64_valid(letter, simdutf::base64_default_or_url)) scratch.text += letter;
  if (scratch.text.size() % 4 == 1) scratch.text.pop_back();
  char* bytes = scratch.arena->allocate(scratch.text.size());
  return {{bytes, simdutf::base64_to_binary(scratch.text.data(), scratch.text.size(), bytes,
                                            simdutf::base64_default_or_url)
                      .count}};
}

struct Charset : Scratch {
  Text convert(Text input, Text name, Transcoder::Direction direction) {
    Transcoder& current = *transcoder.get(
        name, [=](Text encoding) { return std::make_unique<Transcoder>(encoding, direction); });
    current.reset().append(text, input);
    if (current.hasReplaced()) fail("a value has bytes or characters that {} lacks", name);
    return keptText();
  }

  Cached<std::unique_ptr<Transcoder>> transcoder;
};

SqlBinary encode(Charset& state, Text text, Text charset) {
  return {state.convert(text, charset, Transcoder::FromUtf8)};
}
Text decode(Charset& state, SqlBinary value, Text charset) {
  return state.convert(value.bytes, charset, Transcoder::ToUtf8);
}

BoundFunction resolveDecode(const CallSite& call) {
  requireCount(call, 2);
  if (!call.types[0].is(TypeKind::Null)) requireKind(call, 0, TypeKind::Binary);
  return checking<decode>(call);
}

constexpr FunctionDef kFunctions[] = {
    scalar(matching<binaryDigits>, "bin(n)", "The integer in base 2.", {"bin(13)", "1101"}),
    scalar(matching<hexOfInteger, hexOfText, hexOfBinary>, "hex(a)",
           "An integer in base 16, or two digits for each byte of text or binary.",
           {"hex('Hi')", "4869"}),
    scalar(matching<unhex>, "unhex(text)", "The bytes that pairs of hexadecimal digits stand for.",
           {"unhex('4869')", "Hi"}),
    scalar(matching<convertBase>, "conv(digits, from_base, to_base)",
           "A number in another base, from 2 to 36; signed if to_base is negative.",
           {"conv('ff', 16, 10)", "255"}),
    scalar(matching<toBase64>, "base64(binary)", "The bytes in Base64.",
           {"base64(CAST('Hi' AS BINARY))", "SGk="}),
    scalar(matching<fromBase64>, "unbase64(text)", "The bytes that Base64 text stands for.",
           {"unbase64('SGk=')", "Hi"}),
    scalar(checking<encode>, "encode(text, charset)",
           "The text's bytes in a character set; a character that it lacks is an error.",
           {"hex(encode('é', 'ISO-8859-1'))", "E9"}),
    scalar(resolveDecode, "decode(binary, charset)",
           "The text that the bytes spell in a character set.",
           {"decode(unhex('D6D0'), 'GBK')", "中"}),
};

}  // namespace

extern const FunctionTable kEncodingFunctions = kFunctions;

}  // namespace hqlc::functions

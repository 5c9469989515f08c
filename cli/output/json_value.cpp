#include "cli/output/json_value.h"

#include <simdutf.h>

#include <cmath>

#include "cli/output/escapes.h"
#include "common/values/nested.h"
#include "common/values/text.h"

namespace hqlc::cli {
namespace {

bool isBare(const Type& type, const Datum& value) {
  if (type.is(TypeKind::Float)) return std::isfinite(value.as<float>());
  if (type.is(TypeKind::Double)) return std::isfinite(value.as<double>());
  return type.isNumeric() || type.is(TypeKind::Boolean);
}

void appendAsString(std::string& out, const Type& type, const Datum& value) {
  std::string text;
  if (value.isNull) {
    text = "null";
  } else if (type.is(TypeKind::Binary)) {
    const std::string_view bytes = value.bytes();
    text.resize(simdutf::base64_length_from_binary(bytes.size()));
    simdutf::binary_to_base64(bytes.data(), bytes.size(), text.data());
  } else {
    appendText(text, type, value);
  }
  appendJsonText(out, text);
}

void appendNested(std::string& out, const Type& type, const NestedView& value) {
  const bool isPairs = type.is(TypeKind::Map) || type.is(TypeKind::Union);
  out += type.is(TypeKind::Array) ? '[' : '{';
  for (uint32_t i = 0; i < value.size(); ++i) {
    const bool isKey = isPairs && i % 2 == 0;
    if (i > 0) out += isPairs && !isKey ? ':' : ',';
    if (type.is(TypeKind::Struct)) {
      appendJsonText(out, type.fields()[i].name);
      out += ':';
    }
    const Type& member = memberType(type, value, i);
    (isKey ? appendAsString : appendJsonValue)(out, member, value.at(i, member));
  }
  out += type.is(TypeKind::Array) ? ']' : '}';
}

}  // namespace

void appendJsonValue(std::string& out, const Type& type, const Datum& value) {
  if (value.isNull) {
    out += "null";
  } else if (type.isNested()) {
    appendNested(out, type, NestedView(value));
  } else if (isBare(type, value)) {
    appendText(out, type, value);
  } else {
    appendAsString(out, type, value);
  }
}

}  // namespace hqlc::cli

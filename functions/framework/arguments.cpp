#include "functions/framework/arguments.h"

#include "common/strings.h"
#include "common/values/convert.h"

namespace hqlc::functions {

void rejectArguments(const CallSite& call) {
  std::vector<std::string> names;
  for (const Type& type : call.types) names.push_back(type.toString());
  reject(kWrongArguments, "no form of '{}' takes ({})", call.name, join(names, ", "));
}

void rejectArgument(const CallSite& call, size_t index, std::string_view wanted) {
  reject(kWrongArgumentType, "argument {} of '{}' must be {}, but it is {}", index + 1, call.name,
         wanted, call.types[index].toString());
}

void requireCount(const CallSite& call, size_t fewest, size_t most, int code) {
  const size_t count = call.types.size();
  if (count >= fewest && count <= most) return;
  std::string wanted = std::to_string(fewest);
  if (most == kAnyNumber) {
    wanted = "at least " + wanted;
  } else if (most > fewest) {
    wanted += (most == fewest + 1 ? " or " : " to ") + std::to_string(most);
  }
  reject(code, "'{}' takes {} argument{}, not {}", call.name, wanted,
         (most == kAnyNumber ? fewest : most) == 1 ? "" : "s", count);
}

void requirePrimitives(const CallSite& call, size_t first) {
  for (size_t i = first; i < call.types.size(); ++i)
    if (call.types[i].isNested()) rejectArgument(call, i, "of a primitive type");
}

void requireText(const CallSite& call, size_t index) {
  const Type& type = call.types[index];
  if (!type.isText() && !type.is(TypeKind::Null)) rejectArgument(call, index, "string");
}

const Type& requireKind(const CallSite& call, size_t index, TypeKind kind) {
  if (call.types[index].is(kind)) return call.types[index];
  switch (kind) {
    case TypeKind::Array: rejectArgument(call, index, "an array");
    case TypeKind::Map: rejectArgument(call, index, "a map");
    case TypeKind::Union: rejectArgument(call, index, "a union");
    default: rejectArgument(call, index, Type(kind).toString());
  }
}

std::optional<Value> constantArgument(const CallSite& call, size_t index) {
  return call.constant ? call.constant(index) : std::nullopt;
}

Value constantAs(const CallSite& call, size_t index, const Type& type) {
  const Converter convert = findConverter(call.types[index], type);
  if (!convert) rejectArgument(call, index, type.toString());
  const std::optional<Value> value = constantArgument(call, index);
  if (!value)
    reject(kWrongArgumentType, "argument {} of '{}' must be a constant", index + 1, call.name);
  Arena arena;
  return value->isNull() ? Value(type) : Value(type, convert(value->datum(), arena));
}

int64_t constantInteger(const CallSite& call, size_t index) {
  if (!call.types[index].isInteger()) rejectArgument(call, index, "an integer");
  const Value value = constantAs(call, index, TypeKind::BigInt);
  if (value.isNull()) rejectArgument(call, index, "an integer other than NULL");
  return value.datum().as<int64_t>();
}

std::string constantText(const CallSite& call, size_t index) {
  requireText(call, index);
  const Value value = constantAs(call, index, TypeKind::String);
  if (value.isNull()) rejectArgument(call, index, "a string other than NULL");
  return std::string(value.bytes());
}

std::vector<Type> allAs(const CallSite& call, const Type& type) {
  return std::vector<Type>(call.types.size(), type);
}

}  // namespace hqlc::functions

// Functions that make arrays, maps, structs and unions.
#include <algorithm>

#include "common/strings.h"
#include "functions/coercion.h"
#include "functions/framework/arguments.h"
#include "functions/framework/definitions.h"
#include "functions/framework/kernels.h"
#include "functions/scalar/map_entries.h"

namespace hqlc::functions {
namespace {

/// The common type of every `step`th argument from `first`; STRING if nothing says otherwise.
Type elementType(const CallSite& call, size_t first, size_t step) {
  Type type = TypeKind::Null;
  for (size_t i = first; i < call.types.size(); i += step) {
    const std::optional<Type> common = commonType(type, call.types[i]);
    if (!common) rejectArgument(call, i, "like the " + type.toString() + " before it");
    type = *common;
  }
  return type.is(TypeKind::Null) ? TypeKind::String : type;
}

/// Packs every `step`th argument from `first`.
BoundFunction bindPacking(const std::vector<Type>& parameters, Type result, size_t first,
                          size_t step) {
  return seeingNulls(
      bindScalar(parameters, std::move(result), [=](const Datum* arguments, Scratch& scratch) {
        for (size_t i = first; i < parameters.size(); i += step)
          scratch.members.add(arguments[i], parameters[i]);
        return scratch.membersDatum();
      }));
}

BoundFunction resolveArray(const CallSite& call) {
  const Type element = elementType(call, 0, 1);
  return bindPacking(allAs(call, element), Type::array(element), 0, 1);
}

void requirePairs(const CallSite& call) {
  if (call.types.size() % 2 != 0)
    reject(kWrongArgumentCount, "'{}' takes its arguments in pairs", call.name);
}

BoundFunction resolveMap(const CallSite& call) {
  struct State : Scratch {
    MapEntries entries;
  };
  requirePairs(call);
  const Type type = Type::map(elementType(call, 0, 2), elementType(call, 1, 2));
  if (type.key().isNested()) rejectArgument(call, 0, "of a primitive type");
  std::vector<Type> parameters;
  for (size_t i = 0; i < call.types.size(); ++i) parameters.push_back(type.fields()[i % 2].type);
  const auto body = [type, count = parameters.size()](const Datum* arguments, State& state) {
    state.entries.clear();
    for (size_t i = 0; i < count; i += 2) state.entries.add(arguments[i], arguments[i + 1]);
    state.entries.writeTo(state.members, type);
    return state.membersDatum();
  };
  return seeingNulls(bindScalar<State>(parameters, type, body));
}

BoundFunction resolveStruct(const CallSite& call) {
  std::vector<Field> fields;
  for (const Type& type : call.types)
    fields.push_back({"col" + std::to_string(fields.size() + 1), type});
  return bindPacking(call.types, Type::structOf(std::move(fields)), 0, 1);
}

BoundFunction resolveNamedStruct(const CallSite& call) {
  requirePairs(call);
  std::vector<Field> fields;
  for (size_t i = 0; i < call.types.size(); i += 2)
    fields.push_back({toLower(constantText(call, i)), call.types[i + 1]});
  return bindPacking(call.types, Type::structOf(std::move(fields)), 1, 2);
}

BoundFunction resolveCreateUnion(const CallSite& call) {
  requireCount(call, 2, kAnyNumber);
  requireKind(call, 0, TypeKind::Int);
  const std::vector<Type> alternatives(call.types.begin() + 1, call.types.end());
  const auto body = [alternatives](const Datum* arguments, Scratch& scratch) {
    if (arguments[0].isNull) return Datum();
    const auto tag = arguments[0].as<int32_t>();
    if (static_cast<size_t>(tag) >= alternatives.size())
      fail("create_union has no alternative {}; its tags are 0 to {}", tag,
           alternatives.size() - 1);
    scratch.members.add(arguments[0], Physical::Int32);
    scratch.members.add(arguments[tag + 1], alternatives[tag]);
    return scratch.membersDatum();
  };
  return seeingNulls(bindScalar(call.types, Type::unionOf(alternatives), body));
}

/// The type with each union inside it turned into a struct of its alternatives.
Type withoutUnions(const Type& type) {
  if (!type.isNested()) return type;
  std::vector<Field> fields = type.fields();
  for (size_t i = 0; i < fields.size(); ++i) {
    fields[i].type = withoutUnions(fields[i].type);
    if (type.is(TypeKind::Union)) fields[i].name = "tag_" + std::to_string(i);
  }
  if (type.is(TypeKind::Array)) return Type::array(fields[0].type);
  if (type.is(TypeKind::Map)) return Type::map(fields[0].type, fields[1].type);
  return Type::structOf(std::move(fields));
}

size_t tagOf(const NestedView& value) { return value.at(0, Physical::Int32).as<int32_t>(); }

Datum explodeUnions(const Type& type, const Datum& datum, Arena& arena) {
  if (!type.isNested() || datum.isNull) return datum;
  const NestedView value(datum);
  NestedBuilder builder;
  const auto add = [&](uint32_t index) {
    const Type& member = memberType(type, value, index);
    builder.add(explodeUnions(member, value.at(index, member), arena), member);
  };
  if (type.is(TypeKind::Union)) {
    for (size_t tag = 0; tag < type.fields().size(); ++tag)
      tag == tagOf(value) ? add(1) : builder.addNull();
  } else {
    for (uint32_t i = 0; i < value.size(); ++i) add(i);
  }
  return builder.finish(arena);
}

BoundFunction resolveExtractUnion(const CallSite& call) {
  requireCount(call, 1, 2, kWrongArguments);
  const Type& type = call.types[0];
  if (call.types.size() == 1) {
    if (withoutUnions(type) == type) rejectArguments(call);
    return bindScalar({type}, withoutUnions(type),
                      [type](const Datum* arguments, Scratch& scratch) {
                        return explodeUnions(type, arguments[0], *scratch.arena);
                      });
  }
  if (!type.is(TypeKind::Union)) rejectArguments(call);
  const auto tag = static_cast<size_t>(constantInteger(call, 1));
  if (tag >= type.fields().size()) reject(kWrongArguments, "{} has no such tag", type.toString());
  const Type& alternative = type.fields()[tag].type;
  return bindScalar(call.types, alternative, [tag, alternative](const Datum* arguments) {
    const NestedView value(arguments[0]);
    return tagOf(value) == tag ? value.at(1, alternative) : Datum();
  });
}

constexpr FunctionDef kFunctions[] = {
    scalar(resolveArray, "array(a, ...)", "An array of the arguments.", {"array(1, 2)", "[1,2]"}),
    scalar(resolveMap, "map(key, value, ...)",
           "A map of the pairs; a repeated key keeps its last value.",
           {"map('a', 1, 'b', 2, 'a', 3)", R"({"a":3,"b":2})"}),
    scalar(resolveStruct, "struct(a, ...)", "A struct with fields col1, col2 and so on.",
           {"struct(1, 'x')", R"({"col1":1,"col2":"x"})"}),
    scalar(resolveNamedStruct, "named_struct(name, value, ...)",
           "A struct with the given field names.", {"named_struct('id', 1)", R"({"id":1})"}),
    scalar(resolveCreateUnion, "create_union(tag, a, ...)",
           "A union that holds the value numbered tag, from 0.",
           {"create_union(1, 5, 'x')", R"({1:"x"})"}),
    scalar(resolveExtractUnion, "extract_union(value [, tag])",
           "One alternative of a union, or the value with each union as a struct.",
           {"extract_union(create_union(1, 5, 'x'))", R"({"tag_0":null,"tag_1":"x"})"}),
};

}  // namespace

extern const FunctionTable kConstructorFunctions = kFunctions;

}  // namespace hqlc::functions

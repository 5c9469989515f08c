#include "functions/coercion.h"
#include "functions/framework/definitions.h"
#include "functions/framework/table_kernels.h"
#include "functions/scalar/json_document.h"

namespace hqlc::functions {
namespace {

BoundFunction resolveGetJsonObject(const CallSite& call) {
  struct State : Scratch {
    Cached<JsonPath> path;
  };
  if (call.types.size() != 2) rejectArguments(call);
  for (const Type& type : call.types)
    if (!isImplicitlyConvertible(type, TypeKind::String)) rejectArguments(call);
  if (constantArgument(call, 1)) {
    const Value text = constantAs(call, 1, TypeKind::String);
    return bindScalar(allAs(call, TypeKind::String), TypeKind::String,
                      [path = JsonPath(text.bytes())](const Datum* arguments, Scratch& scratch) {
                        return extractJson(arguments[0].bytes(), path, *scratch.arena);
                      });
  }
  return bindScalar<State>(allAs(call, TypeKind::String), TypeKind::String,
                           [](const Datum* arguments, State& state) {
                             return extractJson(arguments[0].bytes(),
                                                state.path.get(arguments[1].bytes()), *state.arena);
                           });
}

BoundFunction resolveJsonTuple(const CallSite& call) { return bindTuple(call, &extractJsonField); }

constexpr FunctionDef kFunctions[] = {
    scalar(resolveGetJsonObject, "get_json_object(json, path)",
           "The value at a path made of $, .key, [n] and [*]; NULL if it is missing or the JSON is "
           "not valid.",
           {R"(get_json_object('{"a":[{"b":1},{"b":2}]}', '$.a[1].b'))", "2"}),
    table(resolveJsonTuple, "json_tuple(json, key, ...)",
          "One row with the value of each key of the object.",
          {R"(SELECT json_tuple('{"a":1,"b":[true]}', 'b', 'c'))", "[true]\tNULL"}),
};

}  // namespace

extern const FunctionTable kJsonFunctions = kFunctions;

}  // namespace hqlc::functions

// Table functions that turn values into rows.
#include <algorithm>

#include "functions/coercion.h"
#include "functions/framework/arguments.h"
#include "functions/framework/definitions.h"
#include "functions/framework/table_kernels.h"

namespace hqlc::functions {
namespace {

int64_t countMembers(const Datum* arguments) {
  return arguments[0].isNull ? 0 : NestedView(arguments[0]).size();
}

template <bool kWithPosition>
BoundFunction resolveExplode(const CallSite& call) {
  requireCount(call, 1);
  const Type& type = call.types[0];
  const bool isMap = type.is(TypeKind::Map);
  if (!isMap && !type.is(TypeKind::Array)) rejectArgument(call, 0, "an array or a map");
  std::vector<Field> columns;
  if (kWithPosition) columns.push_back({"pos", TypeKind::Int});
  columns.push_back({isMap ? "key" : kWithPosition ? "val" : "col", type.fields()[0].type});
  if (isMap) columns.push_back({"value", type.value()});
  const Physical first = type.fields().front().type.physical();
  const Physical second = type.fields().back().type.physical();
  return bindTable(
      {type}, std::move(columns),
      [isMap](const Datum* arguments) { return countMembers(arguments) >> (isMap ? 1 : 0); },
      [=](const Datum* arguments, uint32_t index, Datum* row, Scratch&)
          __attribute__((always_inline)) {
            const NestedView members(arguments[0]);
            if (kWithPosition) *row++ = Datum::of(index);
            new (row) Datum(members.at(isMap ? 2 * index : index, first));
            if (isMap) new (row + 1) Datum(members.at(2 * index + 1, second));
          });
}

BoundFunction resolveInline(const CallSite& call) {
  requireCount(call, 1);
  const Type& element = requireKind(call, 0, TypeKind::Array).element();
  if (!element.is(TypeKind::Struct)) rejectArgument(call, 0, "an array of structs");
  return bindTable(
      call.types, element.fields(), &countMembers,
      [fields = element.fields()](const Datum* arguments, uint32_t index, Datum* row, Scratch&) {
        const NestedView array(arguments[0]);
        const NestedView value(array.raw(index));
        for (uint32_t i = 0; i < fields.size(); ++i)
          row[i] = array.isNull(index) ? Datum() : value.at(i, fields[i].type);
      });
}

BoundFunction resolveStack(const CallSite& call) {
  requireCount(call, 2, kAnyNumber);
  const int64_t rows = constantInteger(call, 0);
  if (rows < 1) reject(0, "stack needs a positive number of rows");
  const size_t values = call.types.size() - 1;
  const size_t width = (values + rows - 1) / rows;
  std::vector<Type> columns(width, TypeKind::Null);
  for (size_t i = 0; i < values; ++i) {
    Type& column = columns[i % width];
    const Type& type = call.types[i + 1];
    if (column.is(TypeKind::Null)) column = type;
    if (type != column && !type.is(TypeKind::Null)) rejectArgument(call, i + 1, column.toString());
  }
  std::vector<Type> parameters = {call.types[0]};
  for (size_t i = 0; i < values; ++i) parameters.push_back(columns[i % width]);
  return bindTable(
      std::move(parameters), numberedColumns("col", columns), [rows](const Datum*) { return rows; },
      [=](const Datum* arguments, size_t index, Datum* row, Scratch&) {
        for (size_t i = 0, at = index * width; i < width; ++i, ++at)
          row[i] = at < values ? arguments[at + 1] : Datum();
      });
}

BoundFunction resolveReplicateRows(const CallSite& call) {
  requireCount(call, 2, kAnyNumber);
  requireKind(call, 0, TypeKind::BigInt);
  return bindTable(
      call.types, numberedColumns("col", call.types),
      [](const Datum* arguments) { return arguments[0].isNull ? 0 : arguments[0].as<int64_t>(); },
      [width = call.types.size()](const Datum* arguments, int64_t, Datum* row, Scratch&) {
        std::copy_n(arguments, width, row);
      });
}

constexpr FunctionDef kFunctions[] = {
    table(resolveExplode<false>, "explode(collection)",
          "A row for each element (col) or entry (key, value).",
          {"SELECT explode(map('a', 1, 'b', 2))", "a\t1\nb\t2"}),
    table(resolveExplode<true>, "posexplode(array)",
          "A row for each element, with its place from 0 (pos, val).",
          {"SELECT posexplode(array('a', 'b'))", "0\ta\n1\tb"}),
    table(resolveInline, "inline(structs)", "A row for each struct, with a column for each field.",
          {"SELECT inline(array(struct(1, 'a'), struct(2, 'b')))", "1\ta\n2\tb"}),
    table(resolveStack, "stack(n, a, ...)", "The values, dealt into n rows.",
          {"SELECT stack(2, 'a', 1, 'b')", "a\t1\nb\tNULL"}),
    table(resolveReplicateRows, "replicate_rows(n, a, ...)", "All the arguments, n times.",
          {"SELECT replicate_rows(2L, 'a')", "2\ta\n2\ta"}),
};

}  // namespace

extern const FunctionTable kGeneratorFunctions = kFunctions;

}  // namespace hqlc::functions

// Functions that read arrays and maps.
#include <algorithm>

#include "common/cancellation.h"
#include "common/strings.h"
#include "functions/coercion.h"
#include "functions/framework/arguments.h"
#include "functions/framework/definitions.h"
#include "functions/framework/kernels.h"

namespace hqlc::functions {
namespace {

/// The first of every `step`th member that equals the value, or else the number of members.
uint32_t findMember(const NestedView& members, uint32_t step, const Datum& value,
                    Physical physical) {
  const std::string_view wanted =
      physical == Physical::Bytes
          ? value.bytes()
          : std::string_view(reinterpret_cast<const char*>(&value.storage), widthOf(physical));
  const auto isWanted = [&](uint32_t index) {
    return equalBytes(members.raw(index), wanted) && !members.isNull(index);
  };
  uint32_t index = 0;
  while (index < members.size() && !isWanted(index)) index += step;
  return index;
}

BoundFunction resolveIndex(const CallSite& call) {
  requireCount(call, 2);
  const Type& collection = call.types[0];
  if (collection.is(TypeKind::Array)) {
    if (!isImplicitlyConvertible(call.types[1], TypeKind::Int))
      reject(0, "an array's index must be an INT, but it is {}", call.types[1].toString());
    return bindScalar({collection, TypeKind::Int}, collection.element(),
                      [physical = collection.element().physical()](const Datum* arguments) {
                        const NestedView array(arguments[0]);
                        const auto index = arguments[1].as<uint32_t>();
                        return index < array.size() ? array.at(index, physical) : Datum();
                      });
  }
  if (!collection.is(TypeKind::Map))
    reject(10033, "[] needs an array or a map, not {}", collection.toString());
  if (!isImplicitlyConvertible(call.types[1], collection.key()))
    reject(10032, "the map's keys are {}, but the index is {}", collection.key().toString(),
           call.types[1].toString());
  const auto body = [key = collection.key().physical(),
                     value = collection.value().physical()](const Datum* arguments) {
    const NestedView map(arguments[0]);
    const uint32_t index = findMember(map, 2, arguments[1], key);
    return index < map.size() ? map.at(index + 1, value) : Datum();
  };
  return bindScalar({collection, collection.key()}, collection.value(), body);
}

BoundFunction resolveSize(const CallSite& call) {
  requireCount(call, 1);
  const Type& type = call.types[0];
  if (!type.is(TypeKind::Array) && !type.is(TypeKind::Map) && !type.is(TypeKind::Null))
    rejectArgument(call, 0, "an array or a map");
  const int shift = type.is(TypeKind::Map) ? 1 : 0;
  return seeingNulls(bindScalar({type}, TypeKind::Int, [shift](const Datum* arguments) {
    if (arguments[0].isNull) return Datum::of(-1);
    return Datum::of(static_cast<int32_t>(NestedView(arguments[0]).size() >> shift));
  }));
}

/// Gives an empty array for a NULL map.
template <uint32_t kSide>
BoundFunction resolveMapSide(const CallSite& call) {
  requireCount(call, 1);
  const Type& type = requireKind(call, 0, TypeKind::Map);
  const auto body = [](const Datum* arguments, Scratch& scratch) {
    const NestedView map(arguments[0]);
    for (uint32_t i = kSide; !arguments[0].isNull && i < map.size(); i += 2)
      scratch.members.addFrom(map, i);
    return scratch.membersDatum();
  };
  return seeingNulls(bindScalar({type}, Type::array(type.fields()[kSide].type), body));
}

BoundFunction resolveArrayContains(const CallSite& call) {
  requireCount(call, 2, 2, kWrongArguments);
  const Type& element = requireKind(call, 0, TypeKind::Array).element();
  if (call.types[1] != element) rejectArgument(call, 1, element.toString());
  return seeingNulls(bindScalar(call.types, TypeKind::Boolean, [element](const Datum* arguments) {
    if (arguments[0].isNull || arguments[1].isNull) return Datum::of(false);
    const NestedView array(arguments[0]);
    if (!element.isFloating() && !element.isNested())
      return Datum::of(findMember(array, 1, arguments[1], element.physical()) < array.size());
    // Equal numbers and maps may differ in their bytes.
    for (uint32_t i = 0; i < array.size(); ++i)
      if (compareValues(element, array.at(i, element), arguments[1]) == 0) return Datum::of(true);
    return Datum::of(false);
  }));
}

struct Sorter : Scratch {
  /// Stable. `compare` takes the places of two elements.
  template <typename Compare>
  Datum sort(const NestedView& array, Compare compare) {
    order.resize(array.size());
    for (uint32_t i = 0; i < array.size(); ++i) order[i] = i;
    uint16_t comparisons = 0;
    std::sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) {
      if (++comparisons == 0) checkCancelled();
      const int sign = compare(a, b);
      return sign != 0 ? sign < 0 : a < b;
    });
    for (const uint32_t index : order) members.addFrom(array, index);
    return membersDatum();
  }

  /// Equal integers are alike, so they are sorted as values.
  Datum sortNumbers(const NestedView& array, Physical physical) {
    numbers.clear();
    for (uint32_t i = 0; i < array.size(); ++i) {
      const Datum member = array.at(i, physical);
      member.isNull ? members.addNull() : numbers.push_back(integerOf(member, physical));
    }
    std::sort(numbers.begin(), numbers.end());
    for (const int64_t number : numbers) members.add(Datum::of(number), physical);
    return membersDatum();
  }

  std::vector<uint32_t> order;
  std::vector<int64_t> numbers;
};

/// Most members differ in their first byte, which needs no call.
int compareText(std::string_view a, std::string_view b) {
  if (a.empty() || b.empty() || a[0] == b[0]) return a.compare(b);
  return static_cast<uint8_t>(a[0]) - static_cast<uint8_t>(b[0]);
}

BoundFunction resolveSortArray(const CallSite& call) {
  requireCount(call, 1);
  const Type& element = requireKind(call, 0, TypeKind::Array).element();
  if (element.is(TypeKind::Union)) rejectArgument(call, 0, "an array of anything but unions");
  if (element.physical() != Physical::Int32 && element.physical() != Physical::Int64) {
    return bindScalar<Sorter>(
        call.types, call.types[0], [element](const Datum* arguments, Sorter& sorter) {
          const NestedView array(arguments[0]);
          return sorter.sort(array, [&](uint32_t a, uint32_t b) {
            if (element.isText() && !array.isNull(a) && !array.isNull(b))
              return compareText(array.raw(a), array.raw(b));
            return compareValues(element, array.at(a, element), array.at(b, element));
          });
        });
  }
  return bindScalar<Sorter>(
      call.types, call.types[0],
      [physical = element.physical()](const Datum* arguments, Sorter& sorter) {
        return sorter.sortNumbers(NestedView(arguments[0]), physical);
      });
}

uint32_t fieldIndex(const Type& structType, std::string_view name) {
  for (uint32_t i = 0; i < structType.fields().size(); ++i)
    if (equalsIgnoreCase(structType.fields()[i].name, name)) return i;
  reject(0, "{} has no field named '{}'", structType.toString(), name);
}

BoundFunction resolveSortArrayBy(const CallSite& call) {
  requireCount(call, 2, kAnyNumber);
  const Type& element = requireKind(call, 0, TypeKind::Array).element();
  if (!element.is(TypeKind::Struct)) rejectArgument(call, 0, "an array of structs");
  std::vector<uint32_t> keys;
  int direction = 1;
  for (size_t i = 1; i < call.types.size(); ++i) {
    const std::string word = toLower(trim(constantText(call, i)));
    if (i + 1 == call.types.size() && (word == "asc" || word == "desc")) {
      direction = word == "asc" ? 1 : -1;
    } else {
      keys.push_back(fieldIndex(element, word));
    }
  }
  return bindScalar<Sorter>(call.types, call.types[0], [=](const Datum* arguments, Sorter& sorter) {
    const NestedView array(arguments[0]);
    return sorter.sort(array, [&](uint32_t a, uint32_t b) {
      for (const uint32_t key : keys) {
        const Type& type = element.fields()[key].type;
        const auto keyOf = [&](uint32_t index) {
          return array.isNull(index) ? Datum() : NestedView(array.raw(index)).at(key, type);
        };
        if (const int sign = compareValues(type, keyOf(a), keyOf(b))) return direction * sign;
      }
      return 0;
    });
  });
}

constexpr FunctionDef kFunctions[] = {
    symbol("[]", resolveIndex, "collection[index]",
           "An array's element, counting from 0, or a map's value; NULL if there is none.",
           {"array(5, 6)[1]", "6"}),
    scalar(resolveSize, "size(collection)", "The number of elements or entries; -1 for NULL.",
           {"size(map('a', 1))", "1"}),
    scalar(resolveMapSide<0>, "map_keys(map)", "The keys, as an array.",
           {"map_keys(map(1, 'a', 2, 'b'))", "[1,2]"}),
    scalar(resolveMapSide<1>, "map_values(map)", "The values, as an array.",
           {"map_values(map('a', 1, 'b', 2))", "[1,2]"}),
    scalar(resolveArrayContains, "array_contains(array, value)",
           "Whether an element equals the value; never NULL.",
           {"array_contains(array(1, 2), 2)", "true"}),
    scalar(resolveSortArray, "sort_array(array)", "The elements in ascending order, NULL first.",
           {"sort_array(array(3, NULL, 1))", "[null,1,3]"}),
    scalar(resolveSortArrayBy, "sort_array_by(structs, field, ... [, 'ASC' | 'DESC'])",
           "The structs in the order of the named fields.",
           {"sort_array_by(array(struct(1), struct(2)), 'col1', 'DESC')",
            R"([{"col1":2},{"col1":1}])"}),
};

}  // namespace

extern const FunctionTable kCollectionFunctions = kFunctions;

}  // namespace hqlc::functions

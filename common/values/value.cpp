#include "common/values/value.h"

#include <algorithm>
#include <cmath>

#include "common/values/nested.h"

namespace hqlc {
namespace {

template <typename T>
int compare(T a, T b) {
  return (a > b) - (a < b);
}

int compareFloating(double a, double b) {
  return std::isnan(a) || std::isnan(b) ? compare(std::isnan(a), std::isnan(b)) : compare(a, b);
}

/// Where each key lies, in the order of the keys.
std::vector<uint32_t> sortedKeys(const Type& key, const NestedView& map) {
  std::vector<uint32_t> places;
  for (uint32_t i = 0; i < map.size(); i += 2) places.push_back(i);
  std::sort(places.begin(), places.end(), [&](uint32_t a, uint32_t b) {
    return compareValues(key, map.at(a, key), map.at(b, key)) < 0;
  });
  return places;
}

/// The smaller map comes first, and the order of insertion does not count.
int compareMaps(const Type& type, const NestedView& a, const NestedView& b) {
  if (a.size() != b.size()) return compare(a.size(), b.size());
  const std::vector<uint32_t> keysOfA = sortedKeys(type.key(), a);
  const std::vector<uint32_t> keysOfB = sortedKeys(type.key(), b);
  for (uint32_t i = 0; i < a.size(); ++i) {
    const Type& member = memberType(type, a, i);
    const int order = compareValues(member, a.at(keysOfA[i / 2] + i % 2, member),
                                    b.at(keysOfB[i / 2] + i % 2, member));
    if (order != 0) return order;
  }
  return 0;
}

int compareNested(const Type& type, const NestedView& a, const NestedView& b) {
  if (type.is(TypeKind::Map)) return compareMaps(type, a, b);
  for (uint32_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    const Type& member = memberType(type, a, i);
    const int order = compareValues(member, a.at(i, member), b.at(i, member));
    if (order != 0) return order;
  }
  return compare(a.size(), b.size());
}

}  // namespace

Value::Value(Type type, const Datum& datum) : type_(std::move(type)) {
  if (datum.isNull) return;
  datum_ = Datum::load(&datum.storage, type_.width());
  if (type_.physical() != Physical::Bytes || datum.storage.isInline()) return;
  owned_ = std::make_shared<const std::string>(datum.bytes());
  datum_ = Datum::ofBytes(*owned_);
}

Int128 Value::integer() const { return integerOf(datum_, type_.physical()); }

bool Value::operator==(const Value& other) const {
  if (type_ != other.type_ || isNull() != other.isNull()) return false;
  if (type_.physical() == Physical::Bytes) return datum_.storage == other.datum_.storage;
  return std::memcmp(&datum_.storage, &other.datum_.storage, sizeof(StringRef)) == 0;
}

int compareValues(const Type& type, const Datum& a, const Datum& b) {
  if (a.isNull || b.isNull) return compare(!a.isNull, !b.isNull);
  if (type.isNested()) return compareNested(type, NestedView(a), NestedView(b));
  switch (const Physical physical = type.physical()) {
    case Physical::Float: return compareFloating(a.as<float>(), b.as<float>());
    case Physical::Double: return compareFloating(a.as<double>(), b.as<double>());
    case Physical::Bytes: return compare(a.bytes().compare(b.bytes()), 0);
    default: return compare(integerOf(a, physical), integerOf(b, physical));
  }
}

}  // namespace hqlc

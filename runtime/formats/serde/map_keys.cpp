#include "runtime/formats/serde/map_keys.h"

#include <unordered_map>

namespace hqlc {
namespace {

bool isSmallAndUnique(const NestedView& map) {
  if (map.size() > 32) return false;
  for (uint32_t key = 2; key < map.size(); key += 2) {
    for (uint32_t earlier = 0; earlier < key; earlier += 2) {
      if (map.raw(key) == map.raw(earlier)) return false;
    }
  }
  return true;
}

}  // namespace

Datum withUniqueKeys(const Datum& map, RepeatedKey rule, Arena& arena) {
  const NestedView entries(map);
  if (isSmallAndUnique(entries)) return map;
  std::unordered_map<std::string_view, size_t> places;
  std::vector<uint32_t> kept;
  for (uint32_t key = 0; key < entries.size(); key += 2) {
    const auto [place, isNew] = places.emplace(entries.raw(key), kept.size());
    if (isNew) kept.push_back(key);
    if (rule == RepeatedKey::LastWins) kept[place->second] = key;
  }
  NestedBuilder builder;
  for (const uint32_t key : kept) {
    builder.addFrom(entries, key);
    builder.addFrom(entries, key + 1);
  }
  return builder.finish(arena);
}

}  // namespace hqlc

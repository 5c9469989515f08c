#pragma once

#include "common/type.h"
#include "common/values/datum.h"

// The hashes that decide which bucket file holds a row, bit for bit as in Hive.
namespace hqlc {

/// Version 1 is Java's hashCode, as in hash(); version 2 is Murmur3, as in murmur_hash(). NULL is
/// 0.
int32_t hiveHash(int bucketingVersion, const Type& type, const Datum& datum);

/// Adds one more column to the hash of a row, which starts at 0.
constexpr int32_t combineHiveHash(int32_t row, int32_t column) {
  return static_cast<int32_t>(31U * static_cast<uint32_t>(row) + static_cast<uint32_t>(column));
}

constexpr int32_t bucketOfHash(int32_t hash, int32_t bucketCount) {
  return (hash & INT32_MAX) % bucketCount;
}

}  // namespace hqlc

#include "server/hiveserver2/jdbc_types.h"

namespace hqlc::server {
namespace {

using enum TypeKind;

constexpr JdbcType kTypes[] = {
    {Null, "VOID", 16, 0},
    {Boolean, "BOOLEAN", 0, 16},
    {TinyInt, "TINYINT", 1, -6, 3},
    {SmallInt, "SMALLINT", 2, 5, 5},
    {Int, "INT", 3, 4, 10},
    {BigInt, "BIGINT", 4, -5, 19},
    {Float, "FLOAT", 5, 6, 7},
    {Double, "DOUBLE", 6, 8, 15},
    {String, "STRING", 7, 12, INT32_MAX},
    {Char, "CHAR", 19, 1},
    {Varchar, "VARCHAR", 18, 12},
    {Date, "DATE", 17, 91, 10},
    {Timestamp, "TIMESTAMP", 8, 93, 29},
    {TimestampLocalTz, "TIMESTAMP WITH LOCAL TIME ZONE", 22, 1111, 31},
    {IntervalYearMonth, "INTERVAL_YEAR_MONTH", 20, 1111},
    {IntervalDayTime, "INTERVAL_DAY_TIME", 21, 1111},
    {Binary, "BINARY", 9, -2, INT32_MAX},
    {Decimal, "DECIMAL", 15, 3, Type::kMaxPrecision},
    {Array, "ARRAY", 10, 2003},
    {Map, "MAP", 11, 2000},
    {Struct, "STRUCT", 12, 2002},
    {Union, "UNIONTYPE", 13, 1111},
};

}  // namespace

std::span<const JdbcType> jdbcTypes() { return kTypes; }

const JdbcType& jdbcTypeOf(const Type& type) {
  for (const JdbcType& each : kTypes) {
    if (type.is(each.kind)) return each;
  }
  return kTypes[0];
}

}  // namespace hqlc::server

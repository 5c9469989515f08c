// Calls a built-in function on awkward constants, which folding passes to its kernel. The first two
// bytes choose the function and each later byte an argument.

#include <fmt/format.h>

#include "common/strings.h"
#include "functions/registry.h"
#include "fuzz/compile.h"
#include "fuzz/fuzz.h"

namespace hqlc::fuzz {
namespace {

constexpr std::string_view kConstants =
    R"sql(NULL;true;0;1;2;-1;-2;3;16;36;37;39;-39;64;400;-400;2147483647;-2147483648;127Y;-128Y;32767S
9223372036854775807L;-9223372036854775807L - 1;4294967296L;0.5;-0.0D;1e308;-1e308;5e-324;1e19
double('NaN');double('Infinity');float(3e38);99999999999999999999999999999999999999BD
-0.99999999999999999999999999999999999999BD;999999999999999999BD;int(NULL);string(NULL)
'';' ';'a';'a,b:c,,';'é😀ß';string(unhex('ff80e2'));'\0';'\\';'%_\\';'(a*)|(b)';'$1$';'$[0].a[*]'
'{"a":[1,{"b":null}]}';'[[';'<a b="1">2</a>';'a/@b';'http://u@h:1/p?k=v#r';'QUERY';'%s %5d %1$.2f'
'#,##0.00';'UTF-16';'1234567890123456';'-1';'zz';'1e400';'MM';'Mon';'yyyy-MM-dd EEE w';'PST';'+18:00'
'0000-00-00';'2024-02-29 23:59:59.999999999';date'0001-01-01';date'9999-12-31'
date_add(date'1970-01-01', 2147483647);timestamp'0001-01-01 00:00:00'
timestamp'9999-12-31 23:59:59.999999999';timestamp(9223372036854775807L)
interval '178956970-7' year to month;interval '-2147483647' day;cast('a' as char(3))
cast('abc' as varchar(2));binary('');unhex('00ff');array();array(2, NULL, 1);array('b', '', NULL)
array(array(1), NULL);array(0.5D, 2D);array(named_struct('a', 1));map();map('a', 1, NULL, NULL)
named_struct('a', NULL);create_union(0, 1, 'a'))sql";

std::vector<std::string_view> allConstants() {
  std::vector<std::string_view> constants;
  for (const std::string_view line : split(kConstants, '\n')) {
    for (const std::string_view constant : split(line, ';')) constants.push_back(constant);
  }
  return constants;
}

std::vector<std::string_view> allFunctions() {
  std::vector<std::string_view> names = {"tinyint", "bigint", "float",     "boolean",
                                         "string",  "date",   "timestamp", "binary"};
  for (const FunctionFamily& family : functionFamilies()) {
    for (const FunctionDef& function : family.functions) names.push_back(function.name);
  }
  return names;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const std::vector<std::string_view> functions = allFunctions();
  static const std::vector<std::string_view> constants = allConstants();
  if (size < 2) return -1;
  std::string arguments;
  for (size_t i = 2; i < size; ++i) {
    arguments.append(i == 2 ? "" : ", ").append(constants[data[i] % constants.size()]);
  }
  const std::string_view name = functions[(data[0] << 8 | data[1]) % functions.size()];
  const std::string query = fmt::format("SELECT `{}`({})", name, arguments);
  if (std::getenv("HQLC_FUZZ_PRINT") != nullptr) fmt::print(stderr, "{}\n", query);
  compile(query, /*tolerant=*/false);
  return 0;
}

}  // namespace hqlc::fuzz

#include <fmt/format.h>
#include <grp.h>
#include <sys/random.h>
#include <unistd.h>

#include <cstdio>
#include <unordered_set>

#include "common/restriction.h"
#include "common/values/hive_hash.h"
#include "functions/coercion.h"
#include "functions/framework/arguments.h"
#include "functions/framework/definitions.h"
#include "functions/framework/signature.h"

namespace hqlc::functions {
namespace {

int32_t hashRow(int version, const std::vector<Type>& types, const Datum* row, size_t first) {
  int32_t hash = 0;
  for (size_t i = first; i < types.size(); ++i)
    hash = combineHiveHash(hash, hiveHash(version, types[i], row[i]));
  return hash;
}

template <int kVersion>
BoundFunction resolveHash(const CallSite& call) {
  return seeingNulls(
      bindScalar(call.types, TypeKind::Int, [types = call.types](const Datum* arguments) {
        return Datum::of(hashRow(kVersion, types, arguments, 0));
      }));
}

BoundFunction resolveBucketNumber(const CallSite& call) {
  requireCount(call, 2, kAnyNumber);
  const auto version = static_cast<int>(constantInteger(call, 0));
  const auto buckets = static_cast<int32_t>(constantInteger(call, 1));
  if (buckets <= 0) reject(kWrongArguments, "the number of buckets must be positive");
  return seeingNulls(
      bindScalar(call.types, TypeKind::Int, [=, types = call.types](const Datum* arguments) {
        return Datum::of(bucketOfHash(hashRow(version, types, arguments, 2), buckets));
      }));
}

BoundFunction resolveAssertTrue(const CallSite& call) {
  requireCount(call, 1, 2);
  if (!isCastable(call.types[0], TypeKind::Boolean)) rejectArgument(call, 0, "boolean");
  std::vector<Type> parameters = call.types;
  parameters[0] = TypeKind::Boolean;
  const std::string message =
      parameters.size() == 2 ? constantText(call, 1) : "ASSERT_TRUE(): assertion failed.";
  return varying(
      seeingNulls(bindScalar(parameters, TypeKind::Null, [message](const Datum* arguments) {
        if (arguments[0].isNull || !arguments[0].as<bool>()) fail("{}", message);
        return Datum();
      })));
}

bool enforceConstraint(bool holds) {
  if (!holds) fail("Either CHECK or NOT NULL constraint violated!");
  return holds;
}

int64_t checkSubqueryCount(int64_t rows) {
  if (rows > 1) fail("Scalar subquery expression returns more than one row.");
  return rows;
}

template <auto Check>
BoundFunction resolveCheck(const CallSite& call) {
  return varying(converting<Check>(call));
}

BoundFunction resolveCardinalityViolation(const CallSite& call) {
  return varying(seeingNulls(bindScalar(call.types, TypeKind::Int, [](const Datum*) -> Datum {
    fail("Cardinality Violation in Merge statement");
  })));
}

template <bool kWanted, bool kNegated>
BoundFunction resolveTruthTest(const CallSite& call) {
  requireCount(call, 1);
  if (!isCastable(call.types[0], TypeKind::Boolean)) rejectArgument(call, 0, "boolean");
  return seeingNulls(bindScalar({TypeKind::Boolean}, TypeKind::Boolean, [](const Datum* arguments) {
    return Datum::of((!arguments[0].isNull && arguments[0].as<bool>() == kWanted) != kNegated);
  }));
}

template <int kSign>
BoundFunction resolveExtreme(const CallSite& call) {
  requireCount(call, 2, kAnyNumber);
  requirePrimitives(call);
  Type type = TypeKind::Null;
  for (const Type& next : call.types) type = comparisonType(type, next).value_or(TypeKind::Double);
  for (size_t i = 0; i < call.types.size(); ++i)
    if (!isCastable(call.types[i], type)) rejectArgument(call, i, type.toString());
  return bindScalar(allAs(call, type), type,
                    [type, count = call.types.size()](const Datum* arguments) {
                      const Datum* best = arguments;
                      for (size_t i = 1; i < count; ++i)
                        if (kSign * compareValues(type, arguments[i], *best) > 0)
                          best = arguments + i;
                      return *best;
                    });
}

BoundFunction bindSessionText(const CallSite& call, std::string_view text) {
  requireCount(call, 0);
  return bindConstant({}, Value::ofString(text));
}

BoundFunction resolveDatabase(const CallSite& call) {
  return bindSessionText(call, call.session.database);
}
BoundFunction resolveUser(const CallSite& call) { return bindSessionText(call, call.session.user); }
BoundFunction resolveVersion(const CallSite& call) { return bindSessionText(call, "3.1.3 rhqlc"); }

BoundFunction resolveGroups(const CallSite& call) {
  requireCount(call, 0);
  std::vector<gid_t> ids(std::max(0, getgroups(0, nullptr)));
  ids.resize(std::max(0, getgroups(static_cast<int>(ids.size()), ids.data())));
  std::erase(ids, getegid());
  ids.insert(ids.begin(), getegid());
  NestedBuilder names;
  std::vector<char> buffer(size_t{1} << 16);
  for (const gid_t id : ids) {
    group entry{};
    group* found = nullptr;
    getgrgid_r(id, &entry, buffer.data(), buffer.size(), &found);
    names.addRaw(found != nullptr ? found->gr_name : std::to_string(id));
  }
  Arena arena;
  return bindConstant({}, Value(Type::array(TypeKind::String), names.finish(arena)));
}

std::string_view uuid(Scratch& scratch) {
  uint64_t bits[2];
  if (getrandom(bits, sizeof bits, 0) != sizeof bits) fail("the system gave no random bytes");
  scratch.text.resize(36);
  fmt::format_to(scratch.text.data(), "{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", bits[0] >> 32,
                 bits[0] >> 16 & 0xFFFF, bits[0] & 0xFFF, bits[1] >> 50 | 0x8000,
                 bits[1] & 0xFFFF'FFFF'FFFF);
  return scratch.keptText();
}

BoundFunction resolveUuid(const CallSite& call) { return varying(matching<uuid>(call)); }

using Lines = std::unordered_set<std::string>;

Lines readLines(std::string_view path) {
  if (path.starts_with("file:")) path.remove_prefix(5);
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(std::string(path).c_str(), "r"),
                                                   std::fclose);
  if (!file) fail("in_file cannot read '{}': {}", path, std::strerror(errno));
  Lines lines;
  std::string line;
  for (int byte = 0; (byte = getc_unlocked(file.get())) != EOF;) {
    if (byte == '\n') {
      lines.insert(std::exchange(line, {}));
    } else if (byte != '\r') {
      line += static_cast<char>(byte);
    }
  }
  if (std::ferror(file.get()) != 0)
    fail("in_file cannot read '{}': {}", path, std::strerror(errno));
  if (!line.empty()) lines.insert(line);
  return lines;
}

struct FileLines : Scratch {
  Cached<Lines> lines;
};

bool inFile(FileLines& state, std::string_view text, std::string_view path) {
  return state.lines.get(path, readLines).contains(state.text = text);
}

BoundFunction resolveInFile(const CallSite& call) {
  if (call.session.settings.flag(kRestrictedSetting))
    reject(0, "in_file is not allowed on this connection");
  // Varying, so that it is never folded: checking a script must not read the files it names.
  BoundFunction function = varying(checking<inFile>(call));
  constantAs(call, 1, TypeKind::String);
  return function;
}

constexpr FunctionDef kFunctions[] = {
    scalar(withGeneralError<resolveExtreme<1>>, "greatest(a, b, ...)",
           "The greatest argument; NULL if any is NULL.", {"greatest(1, 7, 3)", "7"}),
    scalar(withGeneralError<resolveExtreme<-1>>, "least(a, b, ...)",
           "The least argument; NULL if any is NULL.", {"least('b', 'a')", "a"}),
    scalar(resolveTruthTest<true, false>, "istrue(a)", "The same as a IS TRUE.",
           {"istrue(NULL)", "false"}),
    scalar(resolveTruthTest<true, true>, "isnottrue(a)", "The same as a IS NOT TRUE.",
           {"isnottrue(NULL)", "true"}),
    scalar(resolveTruthTest<false, false>, "isfalse(a)", "The same as a IS FALSE.",
           {"isfalse(false)", "true"}),
    scalar(resolveTruthTest<false, true>, "isnotfalse(a)", "The same as a IS NOT FALSE.",
           {"isnotfalse(NULL)", "true"}),
    scalar(resolveHash<1>, "hash(a, ...)",
           "Java's hash code, which tables of bucketing version 1 use.", {"hash('ab')", "3105"}),
    scalar(resolveHash<2>, "murmur_hash(a, ...)",
           "The Murmur3 hash, which tables of bucketing version 2 use.",
           {"murmur_hash(true)", "1"}),
    scalar(resolveBucketNumber, "bucket_number(version, buckets, a, ...)",
           "The bucket, from 0, that holds a row with these keys. Hive has no such function.",
           {"bucket_number(1, 4, 7)", "3"}),
    scalar(resolveAssertTrue, "assert_true(condition [, message])",
           "Fails the statement unless the condition is true. Hive takes no message.",
           {"assert_true(1 < 2)", "NULL"}),
    scalar(resolveCheck<enforceConstraint>, "enforce_constraint(condition)",
           "Fails the statement if the condition is false.", {"enforce_constraint(1 < 2)", "true"}),
    scalar(resolveCheck<checkSubqueryCount>, "sq_count_check(n)",
           "Fails the statement if n is more than 1.", {"sq_count_check(1)", "1"}),
    scalar(resolveCardinalityViolation, "cardinality_violation(a, ...)",
           "Fails the statement for any row that reaches it.",
           {"if(rand() > 1, cardinality_violation(1), 0)", "0"}),
    scalar(resolveGroups, "current_groups()", "The groups of the process.",
           {"size(current_groups()) > 0", "true"}),
    scalar(resolveDatabase, "current_database()", "The database in use.",
           {"current_database()", "default"}),
    scalar(resolveUser, "current_user()", "The name of the user.",
           {"current_user() IS NULL", "false"}),
    scalar(resolveUser, "logged_in_user()", "The name of the user who opened the session.",
           {"logged_in_user() = current_user()", "true"}),
    scalar(resolveVersion, "version()", "The version of Hive whose behaviour is followed.",
           {"version()", "3.1.3 rhqlc"}),
    scalar(resolveUuid, "uuid()", "A random UUID.", {"length(uuid())", "36"}),
    scalar(resolveInFile, "in_file(text, path)",
           "Whether the text is a whole line of the local file.",
           {"in_file('a', '/dev/null')", "false"}),
};

}  // namespace

extern const FunctionTable kMiscFunctions = kFunctions;

}  // namespace hqlc::functions

#include "lint-rules/rule.h"

namespace hqlc::lint {

// Each is in a file of its name, in its group's folder.
extern const Rule kSyntax, kFullwidthPunctuation, kDetachedClause, kMisplacedCte, kUnknownTable,
    kUnresolvedColumn, kUnknownFunction, kInvalidQuery, kSemiJoinRightReference,
    kPartitionColumnRepeated, kInsertColumnCount, kPartitionSpec, kDynamicPartitionStrict,
    kUnsupportedTableOperation;
extern const Rule kCtasDropsPartitioning, kCtasDropsBucketing, kCtasDropsStorageFormat,
    kCtasDropsComments, kCtasExternal, kCtasInvalidTarget, kSelectStarPartitionColumns;
extern const Rule kInsertColumnOrder, kDynamicPartitionOrder, kInsertNarrowing, kDropDeletesData,
    kDropExternalKeepsData, kOverwriteDirectory, kAlterWithoutCascade, kAlterShiftsColumns,
    kTemporaryShadowsTable, kLoadFormatMismatch, kLoadMovesSource, kBadDelimiter,
    kIgnoredTableProperty;
extern const Rule kOuterJoinFiltered, kOuterJoinPreservedFilter, kNotInNullable, kNullComparison,
    kLossyComparison, kUnquotedDate, kInvalidConstantArgument, kDateFormatPattern, kEpochUnit,
    kRegexEscape, kIntegerOverflow, kCountNeverNull, kWindowOrder, kExplodeDropsRows,
    kUnionColumnOrder, kMissingComma;
extern const Rule kMissingPartitionFilter, kCartesianJoin, kOrderByWithoutLimit, kCteRecomputed;
extern const Rule kSetSwallowsStatement, kInvalidSetting, kUndefinedVariable, kUnusedNoqa;
extern const Rule kUpgradeReservedWord, kUpgradeNullOrdering, kUpgradeTimestamp;

namespace {

constexpr const Rule* kRejectedRules[] = {&kSyntax,
                                          &kFullwidthPunctuation,
                                          &kDetachedClause,
                                          &kMisplacedCte,
                                          &kUnknownTable,
                                          &kUnresolvedColumn,
                                          &kUnknownFunction,
                                          &kInvalidQuery,
                                          &kSemiJoinRightReference,
                                          &kPartitionColumnRepeated,
                                          &kInsertColumnCount,
                                          &kPartitionSpec,
                                          &kDynamicPartitionStrict,
                                          &kUnsupportedTableOperation};
constexpr const Rule* kCtasRules[] = {
    &kCtasDropsPartitioning, &kCtasDropsBucketing, &kCtasDropsStorageFormat,    &kCtasDropsComments,
    &kCtasExternal,          &kCtasInvalidTarget,  &kSelectStarPartitionColumns};
constexpr const Rule* kDataRules[] = {
    &kInsertColumnOrder,     &kDynamicPartitionOrder, &kInsertNarrowing,     &kDropDeletesData,
    &kDropExternalKeepsData, &kOverwriteDirectory,    &kAlterWithoutCascade, &kAlterShiftsColumns,
    &kTemporaryShadowsTable, &kLoadFormatMismatch,    &kLoadMovesSource,     &kBadDelimiter,
    &kIgnoredTableProperty};
constexpr const Rule* kResultsRules[] = {&kOuterJoinFiltered,
                                         &kOuterJoinPreservedFilter,
                                         &kNotInNullable,
                                         &kNullComparison,
                                         &kLossyComparison,
                                         &kUnquotedDate,
                                         &kInvalidConstantArgument,
                                         &kDateFormatPattern,
                                         &kEpochUnit,
                                         &kRegexEscape,
                                         &kIntegerOverflow,
                                         &kCountNeverNull,
                                         &kWindowOrder,
                                         &kExplodeDropsRows,
                                         &kUnionColumnOrder,
                                         &kMissingComma};
constexpr const Rule* kCostRules[] = {&kMissingPartitionFilter, &kCartesianJoin,
                                      &kOrderByWithoutLimit, &kCteRecomputed};
constexpr const Rule* kSettingsRules[] = {&kSetSwallowsStatement, &kInvalidSetting,
                                          &kUndefinedVariable, &kUnusedNoqa};
constexpr const Rule* kUpgradesRules[] = {&kUpgradeReservedWord, &kUpgradeNullOrdering,
                                          &kUpgradeTimestamp};

constexpr RuleGroup kGroups[] = {
    {"rejected", "Statements that Hive rejects", kRejectedRules},
    {"ctas", "CREATE TABLE AS SELECT", kCtasRules},
    {"data", "Lost or damaged data", kDataRules},
    {"results", "Wrong results without an error", kResultsRules},
    {"cost", "Cost", kCostRules},
    {"settings", "Settings, variables and comments", kSettingsRules},
    {"upgrades", "Upgrades", kUpgradesRules, false},
};

}  // namespace

std::span<const RuleGroup> ruleGroups() { return kGroups; }

const Rule* findRule(std::string_view name) {
  for (const RuleGroup& group : kGroups) {
    for (const Rule* rule : group.rules) {
      if (rule->name == name) return rule;
    }
  }
  return nullptr;
}

std::string_view exampleSchema() {
  return "CREATE TABLE customers (id BIGINT, name STRING, city STRING, emails ARRAY<STRING>);\n"
         "CREATE TABLE sales (id BIGINT, customer BIGINT, price DECIMAL(10,2), sold TIMESTAMP)\n"
         "  PARTITIONED BY (day STRING) STORED AS ORC;\n"
         "CREATE EXTERNAL TABLE clicks (visitor STRING, url STRING, at_ms BIGINT)\n"
         "  LOCATION '/data/raw/clicks';";
}

}  // namespace hqlc::lint

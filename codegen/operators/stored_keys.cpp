#include "codegen/operators/stored_keys.h"

#include <algorithm>

namespace hqlc {
namespace {

/// Fewer rows would not repay setting anything up.
bool isLarge(const Translator& translator, const PlanNode& input) {
  constexpr double kFewestRows = 50'000;
  return input.estimatedRows >= kFewestRows || translator.pipelines.isAlwaysParallel;
}

/// Null unless only filters and deterministic projections lie between. Replaces the columns with
/// those of the scan that they are computed from.
const Scan* scanBehind(const PlanNode& node, ColumnSet& columns) {
  if (const auto* project = node.as<Project>()) {
    for (const auto& [id, expr] : project->assignments) {
      if (columns.erase(id) == 0) continue;
      if (!isDeterministic(*expr)) return nullptr;
      addColumns(columns, expr);
    }
  } else if (!node.as<Filter>()) {
    return node.as<Scan>();
  }
  return scanBehind(*node.inputs[0], columns);
}

/// Whether leaving a row out early could change what the nodes above the scan do with others.
bool variesAboveScan(const PlanNode& node) {
  if (node.as<Scan>()) return false;
  bool varies = false;
  forEachExpr(node, [&](const ExprPtr& expr) { varies = varies || !isDeterministic(*expr); });
  return varies || variesAboveScan(*node.inputs[0]);
}

bool splitsLieApart(const std::vector<ScanFile>& files, uint32_t column) {
  std::vector<std::pair<int64_t, int64_t>> ranges;
  for (const ScanFile& file : files) {
    for (size_t split = 0; split < file.data->splitCount(); ++split) {
      const ColumnRange range = file.data->rangeIn(split, column);
      if (range.minimum.isNull() || range.maximum.isNull()) return false;
      ranges.emplace_back(static_cast<int64_t>(range.minimum.integer()),
                          static_cast<int64_t>(range.maximum.integer()));
    }
  }
  std::sort(ranges.begin(), ranges.end());
  const auto overlap = [](const auto& a, const auto& b) { return a.second > b.first; };
  return ranges.size() > 1 &&
         std::adjacent_find(ranges.begin(), ranges.end(), overlap) == ranges.end();
}

}  // namespace

std::optional<ColumnId> requestKeyCodes(Translator& translator, const PlanNode& input,
                                        const std::vector<ExprPtr>& keys) {
  if (!isLarge(translator, input)) return std::nullopt;
  ColumnSet columns;
  for (const ExprPtr& key : keys) {
    if (!isDeterministic(*key)) return std::nullopt;
    addColumns(columns, key);
  }
  const Scan* scan = scanBehind(input, columns);
  if (scan == nullptr) return std::nullopt;
  // The numbers of two partitions differ anyway.
  for (const ScanColumn& column : scan->columns) {
    if (column.source == ScanColumn::Source::PartitionKey) columns.erase(column.id);
  }
  const auto isText = [&](ColumnId id) { return translator.columns[id].type.isText(); };
  if (std::none_of(columns.begin(), columns.end(), isText)) return std::nullopt;
  const ColumnId combination = translator.columns.add("codes", TypeKind::BigInt);
  translator.codeRequests[scan] = {combination, std::move(columns)};
  return combination;
}

std::optional<size_t> findClusteredKey(Translator& translator, const PlanNode& input,
                                       const std::vector<ExprPtr>& keys) {
  if (translator.isDescribing()) return std::nullopt;
  for (size_t index = 0; index < keys.size(); ++index) {
    const Expr& key = *keys[index];
    if (key.kind != ExprKind::Column || !isWordSized(key.type)) continue;
    ColumnSet columns = {key.column};
    const Scan* scan = scanBehind(input, columns);
    if (scan == nullptr || scan->rowsPerFile) continue;
    for (const ScanColumn& column : scan->columns) {
      if (column.id == key.column && column.source == ScanColumn::Source::Data &&
          splitsLieApart(translator.files.open(*scan), column.index)) {
        translator.clusteredScans.insert(scan);
        return index;
      }
    }
  }
  return std::nullopt;
}

bool requestCutOff(Translator& translator, const PlanNode& input, const Expr& key,
                   const CutOff& cutOff) {
  if (key.kind != ExprKind::Column || !isLarge(translator, input)) return false;
  ColumnSet columns = {key.column};
  const Scan* scan = scanBehind(input, columns);
  if (scan == nullptr || !columns.contains(key.column) || variesAboveScan(input)) return false;
  translator.cutOffs[scan] = {key.column, &cutOff};
  return true;
}

}  // namespace hqlc

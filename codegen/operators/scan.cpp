#include <algorithm>

#include "codegen/operators/translator.h"
#include "runtime/exec/cut_off.h"

namespace hqlc {
namespace {

/// The range that a comparison of a column with literals allows, with open ends taken as closed.
std::optional<std::pair<Value, Value>> rangeOf(const Expr& filter) {
  if (filter.kind != ExprKind::Compare && filter.kind != ExprKind::InList) return std::nullopt;
  const std::vector<ExprPtr>& sides = filter.arguments;
  const bool isFlipped = filter.kind == ExprKind::Compare && sides[0]->kind == ExprKind::Literal;
  const Expr& column = *sides[isFlipped ? 1 : 0];
  // Statistics ignore NaN, which is the greatest number here.
  if (column.kind != ExprKind::Column || column.type.isFloating() || column.type.isNested())
    return std::nullopt;
  Value least;
  Value most;
  for (const ExprPtr& side : sides) {
    if (side.get() == &column) continue;
    if (side->kind != ExprKind::Literal || side->value.isNull()) return std::nullopt;
    const Datum& datum = side->value.datum();
    if (least.isNull() || compareValues(column.type, datum, least.datum()) < 0) least = side->value;
    if (most.isNull() || compareValues(column.type, datum, most.datum()) > 0) most = side->value;
  }
  if (filter.kind == ExprKind::InList || filter.compare == CompareOp::Equal)
    return std::pair(least, most);
  const bool isBelow = filter.compare == CompareOp::Less || filter.compare == CompareOp::LessEqual;
  const bool isAbove =
      filter.compare == CompareOp::Greater || filter.compare == CompareOp::GreaterEqual;
  if (!isBelow && !isAbove) return std::nullopt;
  return isBelow != isFlipped ? std::pair(Value(), most) : std::pair(least, Value());
}

bool isStored(const ScanColumn& column) {
  return column.source == ScanColumn::Source::Data || column.source == ScanColumn::Source::Field;
}

class ScanBuilder {
 public:
  ScanBuilder(const Scan& scan, Translator& translator) : scan_(scan), translator_(translator) {}

  /// The column's position in the spec, where it is added if need be.
  size_t positionOf(ColumnId id) {
    const auto [entry, isNew] = positions_.try_emplace(id, spec.columns.size());
    if (isNew) {
      const ScanColumn& column = *find(id);
      spec.columns.push_back({static_cast<ScanSpec::Column::Source>(column.source), column.index,
                              translator_.columns[id].type, column.path});
    }
    return entry->second;
  }

  void addFilters() {
    // Filters on the same columns run as one, as the two halves of a BETWEEN should.
    std::vector<std::pair<ColumnSet, std::vector<ExprPtr>>> groups;
    for (const ExprPtr& filter : scan_.filters) {
      if (prunesPartitions(scan_, filter)) continue;
      ColumnSet columns;
      addColumns(columns, filter);
      const auto group = std::find_if(groups.begin(), groups.end(),
                                      [&](const auto& each) { return each.first == columns; });
      (group != groups.end() ? *group : groups.emplace_back(columns, std::vector<ExprPtr>()))
          .second.push_back(filter);
      if (const auto range = rangeOf(*filter))
        addRange(*columns.begin(), range->first, range->second);
    }
    for (const auto& [columns, terms] : groups) {
      ScanSpec::Filter& filter = spec.filters.emplace_back();
      for (const ColumnId id : columns) filter.columns.push_back(positionOf(id));
      filter.test = compileTest(makeAnd(terms), {columns.begin(), columns.end()},
                                translator_.pipelines.compile);
    }
  }

  void limitFields(const FieldsRead& fields) {
    for (const auto& [id, names] : fields) {
      if (positions_.contains(id)) spec.columns[positions_[id]].fields = names;
    }
  }

  /// Last of all, since a file may not hold a field apart from its struct.
  void addStructsOfFields() {
    using Source = ScanSpec::Column::Source;
    for (size_t position = 0; position < spec.columns.size(); ++position) {
      if (spec.columns[position].source != Source::Field) continue;
      const uint32_t index = spec.columns[position].index;
      const Type& type = scan_.table->columns()[index].type;
      const std::string& name = type.fields()[spec.columns[position].path[0]].name;
      const auto whole = std::find_if(
          spec.columns.begin(), spec.columns.end(),
          [&](const auto& each) { return each.source == Source::Data && each.index == index; });
      spec.columns[position].whole = whole - spec.columns.begin();
      if (whole == spec.columns.end()) {
        spec.columns.push_back({.index = index, .type = type, .fields = {name}});
      } else if (!whole->fields.empty()) {
        whole->fields.insert(name);
      }
    }
  }

  void addKeyFilter(const KeyFilter& filter) {
    const ScanColumn* column = find(filter.column);
    if (column == nullptr || !isStored(*column) || scan_.rowsPerFile) return;
    const KeySet& keys = *filter.keys;
    const Type type = translator_.columns[filter.column].type;
    const auto bound = [&](int64_t key) {
      return type.width() == 8 || key == static_cast<int32_t>(key) ? Value(type, integerDatum(key))
                                                                   : Value();
    };
    if (keys.hasRange()) addRange(filter.column, bound(keys.minimum()), bound(keys.maximum()));
    // A Bloom filter is built on first use, which a scan of few more rows would not repay.
    if (!keys.isDense() && static_cast<double>(keys.rowCount()) * 2 > spec.estimatedRows) return;
    spec.filters.push_back({{positionOf(filter.column)}, makeKeyTest(keys, type.width()), true});
  }

  void addCutOff(ColumnId id, const CutOff& cutOff) {
    const ScanColumn* column = find(id);
    if (column == nullptr || column->source != ScanColumn::Source::Data || scan_.rowsPerFile)
      return;
    spec.filters.push_back({{positionOf(id)}, cutOff.test()});
    spec.cutOff = &cutOff;
    spec.cutOffColumn = column->index;
  }

  bool keysAllow(const std::vector<KeyFilter>& filters,
                 const std::vector<Value>& partitionValues) const {
    return std::all_of(filters.begin(), filters.end(), [&](const KeyFilter& filter) {
      const ScanColumn* column = find(filter.column);
      if (column == nullptr || column->source != ScanColumn::Source::PartitionKey) return true;
      const Value& value = partitionValues[column->index];
      uint32_t kept = 0;
      return !value.isNull() && filter.keys->select({&value.datum().storage}, value.type().width(),
                                                    Selection::all(1), &kept) == 1;
    });
  }

  ScanSpec spec;

 private:
  const ScanColumn* find(ColumnId id) const {
    const auto found = std::find_if(scan_.columns.begin(), scan_.columns.end(),
                                    [&](const ScanColumn& each) { return each.id == id; });
    return found == scan_.columns.end() ? nullptr : &*found;
  }

  void addRange(ColumnId id, const Value& least, const Value& most) {
    const ScanColumn& column = *find(id);
    if (column.source == ScanColumn::Source::Data && !scan_.rowsPerFile)
      spec.ranges.push_back({column.index, least, most});
  }

  const Scan& scan_;
  Translator& translator_;
  std::unordered_map<ColumnId, size_t> positions_;
};

}  // namespace

void translate(const Scan& scan, const Translation& at) {
  Translator& translator = at.translator;
  std::vector<ColumnId> outputs = Translator::wantedFrom(at.node, at.demand.columns);
  ScanBuilder builder(scan, translator);
  ScanSpec& spec = builder.spec;
  for (const ColumnId id : outputs) builder.positionOf(id);
  spec.outputs = outputs.size();
  if (const auto request = translator.codeRequests.extract(&scan)) {
    for (const ColumnId id : request.mapped().columns)
      spec.combined.push_back(builder.positionOf(id));
    outputs.push_back(request.mapped().combination);
  }
  spec.rowsPerFile = scan.rowsPerFile;
  spec.keepsSplitsWhole = translator.clusteredScans.contains(&scan);
  builder.addFilters();
  if (const auto request = translator.cutOffs.extract(&scan))
    builder.addCutOff(request.mapped().first, *request.mapped().second);
  builder.limitFields(fieldsReadBy(at.node, at.demand));
  if (!translator.isDescribing()) {
    translator.files.checkPartitionCount(scan);
    spec.files = translator.files.open(scan, [&](const std::vector<Value>& partitionValues) {
      return builder.keysAllow(at.demand.filters, partitionValues);
    });
    spec.estimatedRows = translator.files.roughRowCount(spec.files);
    for (const KeyFilter& filter : at.demand.filters) builder.addKeyFilter(filter);
  }
  builder.addStructsOfFields();
  translator.start("scan " + scan.table->qualifiedName(), scanTable(std::move(spec)), outputs,
                   at.consumer);
}

}  // namespace hqlc

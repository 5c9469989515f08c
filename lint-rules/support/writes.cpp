#include "lint-rules/support/writes.h"

#include <algorithm>

#include "common/strings.h"

namespace hqlc::lint {
namespace {

std::vector<const Column*> landingColumns(const ast::Destination& destination,
                                          const WriteBranch& branch, const TableTarget& target) {
  std::vector<const Column*> all;
  for (const Column& column : target.table->columns()) all.push_back(&column);
  for (const Column& key : target.table->partitionKeys) all.push_back(&key);
  if (branch.targetColumns.empty() && !destination.columns) {
    const auto firstKey = all.begin() + std::ssize(target.table->columns());
    all.erase(firstKey, firstKey + std::ssize(target.staticValues));
    return all;
  }
  std::vector<const Column*> fed;
  fed.reserve(branch.targetColumns.size());
  for (const size_t index : branch.targetColumns) fed.push_back(all[index]);
  return fed;
}

}  // namespace

const BoundQuery* ctasQueryOf(const Context& lint) {
  const auto* ddl = lint.bound.as<BoundDdl>();
  return ddl && ddl->query && lint.syntax.as<ast::CreateTable>() ? &*ddl->query : nullptr;
}

std::optional<Copy> copyOf(const Context& lint) {
  const BoundQuery* query = ctasQueryOf(lint);
  const auto* create = lint.syntax.as<ast::CreateTable>();
  if (query == nullptr || create->temporary) return std::nullopt;
  const Table* source = nullptr;
  for (const PlanNode* node : lint.plan.nodes()) {
    if (const auto* scan = node->as<Scan>()) {
      if (source && source->qualifiedName() != scan->table->qualifiedName()) return std::nullopt;
      source = scan->table.get();
    } else if (!node->as<Project>() && !node->as<Filter>() && !node->as<SharedRef>() &&
               !node->as<Sort>() && !node->as<Limit>() && !node->as<Window>()) {
      return std::nullopt;
    }
  }
  if (source == nullptr || source->opaque) return std::nullopt;
  return Copy{*create, *query, *source};
}

void suggestLikeAndInsert(const Copy& copy, const Context& lint, Diagnostic& finding) {
  finding.withHelp("use CREATE TABLE ... LIKE, or spell the table out, and then INSERT into it");
  const auto& [create, query, source] = copy;
  const size_t dataColumns = source.columns().size();
  const bool hasClauses =
      !trim(create.name.span.to(create.asKeyword).text().substr(create.name.span.text().size()))
           .starts_with(create.asKeyword.text());
  if (hasClauses || create.ifNotExists || create.query->with ||
      query.outputs.size() != dataColumns + source.partitionKeys.size())
    return;
  for (size_t i = 0; i < query.outputs.size(); ++i) {
    const Column& column =
        i < dataColumns ? source.columns()[i] : source.partitionKeys[i - dataColumns];
    const std::optional<TracedColumn> traced = lint.plan.trace(query.query.outputs[i]);
    if (!traced || traced->column->name != column.name || query.outputs[i].name != column.name)
      return;
  }
  const bool isLocal = source.database == lint.state.session.database;
  finding.withFix(
      Safety::Unsafe, finding.help,
      {{create.asKeyword,
        fmt::format(
            "LIKE {};\nINSERT OVERWRITE TABLE {}{}", isLocal ? source.name : source.qualifiedName(),
            create.name.span.text(),
            source.isPartitioned() ? fmt::format(" PARTITION ({})", keyListOf(source)) : "")}});
}

void suggestOrderByName(const TableInsert& insert, Diagnostic& finding) {
  finding.withHelp("Hive inserts by position: reorder the outputs, or alias each to its column");
  const std::vector<OutputColumn>& outputs = insert.outputs();
  std::map<std::string_view, Span> items;
  for (const OutputColumn& output : outputs) {
    if (output.origin != OutputColumn::Origin::Star) items.emplace(output.name, output.span);
  }
  std::vector<Edit> edits;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const auto item = items.find(insert.columns[i]->name);
    if (item == items.end()) return;
    if (item->second != outputs[i].span)
      edits.push_back({outputs[i].span, std::string(item->second.text())});
  }
  if (insert.written.query->as<ast::Select>())
    finding.withFix(Safety::Unsafe, finding.help, std::move(edits));
}

std::string keyListOf(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.partitionKeys.size());
  for (const Column& key : table.partitionKeys) names.push_back(key.name);
  return join(names, ", ");
}

bool TableInsert::isKey(const Column* column) const {
  return std::any_of(table.partitionKeys.begin(), table.partitionKeys.end(),
                     [&](const Column& key) { return &key == column; });
}

std::vector<TableInsert> tableInsertsOf(const Context& lint) {
  std::vector<TableInsert> inserts;
  const auto* insert = lint.syntax.as<ast::Insert>();
  const auto* write = lint.bound.as<BoundWrite>();
  for (size_t i = 0; insert && write && i < write->branches.size(); ++i) {
    const WriteBranch& branch = write->branches[i];
    const ast::Insert::Branch& written = insert->branches[i];
    if (const auto* target = std::get_if<TableTarget>(&branch.target)) {
      inserts.push_back({written, branch, *target, *target->table,
                         landingColumns(written.destination, branch, *target)});
    }
  }
  return inserts;
}

bool isNamed(const OutputColumn& output) {
  return output.origin != OutputColumn::Origin::Expression && !output.name.starts_with("_c");
}

const Table* resultingTable(const Context& lint) {
  const auto* ddl = lint.bound.as<BoundDdl>();
  const auto* put =
      ddl && !ddl->changes.empty() ? std::get_if<PutTable>(ddl->changes.data()) : nullptr;
  return put != nullptr ? &put->table : nullptr;
}

void TableSet::follow(const BoundDdl& statement) {
  for (const CatalogChange& change : statement.changes) {
    if (const auto* drop = std::get_if<DropTable>(&change)) remove(*drop->table);
    const auto* put = std::get_if<PutTable>(&change);
    if (put == nullptr || !put->previous || !contains(*put->previous)) continue;
    remove(*put->previous);
    add(put->table);
  }
}

}  // namespace hqlc::lint

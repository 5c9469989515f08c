#include "lint-rules/engine/project_catalog.h"

#include <algorithm>

#include "frontend/parser.h"
#include "lint-rules/engine/scripts.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

/// How long a chain of files may be in which each defines a table from one of the last.
constexpr int kMaxRounds = 100;

bool haveSameShape(const Table& a, const Table& b) {
  const auto sameColumns = [](const std::vector<Column>& x, const std::vector<Column>& y) {
    return std::equal(x.begin(), x.end(), y.begin(), y.end(), [](const Column& c, const Column& d) {
      return c.name == d.name && c.type == d.type;
    });
  };
  return a.opaque == b.opaque && a.kind == b.kind && sameColumns(a.columns(), b.columns()) &&
         sameColumns(a.partitionKeys, b.partitionKeys) && a.storage.serde == b.storage.serde;
}

bool isUnchanged(const TablePtr& a, const TablePtr& b) {
  if (a == b || !a || !b) return a == b;
  return haveSameShape(*a, *b) && a->properties == b->properties &&
         a->storage.location == b->storage.location && a->viewExpandedText == b->viewExpandedText;
}

TablePtr opaqueTableNamed(const std::pair<std::string, std::string>& name) {
  return std::make_shared<const Table>(
      Table{.database = name.first, .name = name.second, .opaque = true});
}

bool altersDefinition(const ast::Statement& statement) {
  const auto* alter = statement.as<ast::AlterTable>();
  return alter && !alter->partition && !alter->as<ast::alter::Rename>() &&
         !alter->as<ast::alter::AddPartitions>() && !alter->as<ast::alter::DropPartitions>();
}

}  // namespace

struct ProjectCatalog::File {
  const SourceFile* source = nullptr;
  size_t position = 0;
  bool isSchema = false;
  /// The statements that may change the catalog, for each of its scripts.
  std::vector<std::pair<HiveCall, std::vector<ast::StatementPtr>>> scripts;
  std::set<std::string> createdNames;

  /// What it leaves of the tables that it creates or alters: null for one that it drops again.
  std::map<Key, TablePtr> created;
  std::map<Key, TablePtr> altered;
  /// Those that it drops before it creates them.
  std::set<Key> replaced;
  std::map<Key, UserFunction> functions;
  /// With whether the CREATE DATABASE was a plain one.
  std::map<std::string, std::pair<Database, bool>, std::less<>> databases;
  /// What the other files gave it when it was last replayed.
  std::map<Key, TablePtr> lookups;

  void note(const BoundStatement& statement, const Session& session);
  void note(const CatalogChange& change, const ast::Statement& statement);
};

class ProjectCatalog::View : public Catalog {
 public:
  View(const ProjectCatalog& project, const File* file, std::map<Key, TablePtr>* lookups = nullptr)
      : project_(project), file_(file), lookups_(lookups) {}

  std::vector<std::string> databaseNames() const override {
    std::vector<std::string> names;
    for (const auto& [name, record] : project_.databases_) {
      if (database(name)) names.push_back(name);
    }
    return names;
  }
  std::optional<Database> database(std::string_view name) const override {
    const auto found = project_.databases_.find(name);
    if (found == project_.databases_.end() || (file_ && file_->databases.contains(name)))
      return name == "default" ? std::optional(Database{.name = "default"}) : std::nullopt;
    return found->second;
  }
  std::vector<std::string> tableNames(std::string_view database) const override {
    std::vector<std::string> names;
    for (auto at = project_.tables_.lower_bound({std::string(database), ""});
         at != project_.tables_.end() && at->first.first == database; ++at) {
      if (find(at->first)) names.push_back(at->first.second);
    }
    return names;
  }
  TablePtr table(std::string_view database, std::string_view name) const override {
    const Key key(database, name);
    return lookups_ != nullptr ? (*lookups_)[key] = find(key) : find(key);
  }
  std::vector<Partition> partitions(const Table&) const override { return {}; }
  std::optional<Partition> partition(const Table&, const std::vector<std::string>&) const override {
    return std::nullopt;
  }
  std::vector<UserFunction> functions() const override { return {}; }
  std::optional<UserFunction> function(std::string_view database,
                                       std::string_view name) const override {
    const Key key(database, name);
    const auto found = project_.functions_.find(key);
    if (found == project_.functions_.end() || (file_ && file_->functions.contains(key)))
      return std::nullopt;
    return found->second;
  }
  bool isKnownAbsent(std::string_view database, std::string_view table) const override {
    const auto& names = project_.createdNames_;
    return !table.empty() && project_.completeDatabases_.contains(database) &&
           !names.contains(table) && !names.contains("");
  }

  TablePtr find(const Key& key) const {
    const auto found = project_.tables_.find(key);
    if (found == project_.tables_.end()) return nullptr;
    const auto& [created, altered] = found->second;
    if (file_ && file_->created.contains(key)) {
      const bool isOthers =
          created && created->definedAt && created->definedAt.file != file_->source;
      if (!isOthers || !file_->replaced.contains(key)) return nullptr;
    }
    const bool altersIt = file_ && file_->altered.contains(key);
    const auto next = altersIt ? altered.lower_bound(file_->position) : altered.end();
    return next == altered.begin() || !created ? created : std::prev(next)->second;
  }

 private:
  const ProjectCatalog& project_;
  const File* file_;
  std::map<Key, TablePtr>* lookups_;
};

void ProjectCatalog::File::note(const CatalogChange& change, const ast::Statement& statement) {
  if (const auto* put = std::get_if<PutTable>(&change); put && !put->table.temporary) {
    const Key key(put->table.database, put->table.name);
    if (put->previous && put->previous->name != put->table.name) {
      const auto renamed = created.find({put->previous->database, put->previous->name});
      if (renamed != created.end()) renamed->second = nullptr;
    }
    const bool isAltered = altersDefinition(statement) && !created.contains(key);
    (isAltered ? altered : created)[key] = std::make_shared<const Table>(put->table);
  } else if (const auto* drop = std::get_if<DropTable>(&change); drop && !drop->table->temporary) {
    const Key key(drop->table->database, drop->table->name);
    created.contains(key) ? void(created[key] = nullptr) : void(replaced.insert(key));
  } else if (const auto* function = std::get_if<PutFunction>(&change)) {
    // Another script may have been run first with -i, or may define the same name otherwise.
    const UserFunction& made = function->function;
    functions[{made.database, made.name}] = {made.database, made.name, made.name};
  } else if (const auto* create = statement.as<ast::CreateDatabase>()) {
    databases[create->name.lower] = {std::get<PutDatabase>(change).database, !create->ifNotExists};
  }
}

void ProjectCatalog::File::note(const BoundStatement& statement, const Session& session) {
  const auto* ddl = statement.as<BoundDdl>();
  if (ddl != nullptr && !statement.failed) {
    for (const CatalogChange& change : ddl->changes) note(change, *statement.syntax);
  }
  if (!altersDefinition(*statement.syntax)) return;
  const ast::QualifiedName& name = statement.syntax->as<ast::AlterTable>()->name;
  const Key key(name.database ? name.database.lower : session.database, name.name.lower);
  if (created.contains(key)) return;
  altered.try_emplace(key);
  if (statement.failed) altered[key] = opaqueTableNamed(key);
}

ProjectCatalog::ProjectCatalog(const Options& options, const SourceFiles& files,
                               const SourceFiles& schema)
    : options_(options) {
  // A file that is alone learns nothing from the others.
  if (files.size() == 1 && schema.empty() && !options.warehouse) return;
  for (const SourceFiles* list : {&schema, &files}) {
    for (const SourceFile* source : *list) {
      if (!positions_.emplace(source->path(), files_.size()).second) continue;
      files_.push_back({source, files_.size(), list == &schema});
    }
  }
  options.forEach(files_.size(), [&](size_t index) {
    read(files_[index]);
    replay(files_[index]);
  });
  settle();
  const View everything(*this, nullptr);
  for (const auto& [key, history] : tables_) {
    if (history.created) locations_.add(*history.created, everything);
    for (const auto& [position, table] : history.altered) locations_.add(*table, everything);
  }
  for (File& file : files_) file.scripts.clear();
}

ProjectCatalog::~ProjectCatalog() = default;

void ProjectCatalog::read(File& file) const {
  const View nothing(*this, nullptr);
  const auto constants = options_.makeEvaluator();
  for (HiveCall& script : scriptsIn(*file.source)) {
    ScriptState state = initialState(script, options_, nothing);
    std::vector<ast::StatementPtr> statements;
    forEachStatement(script, state, [&](const StatementText& text) {
      const std::vector<std::string> first = roughTokens(text.text, 1);
      if (first.empty() || !isAnyOf(first[0], {"create", "alter", "drop", "use", "set", "reset"}))
        return;
      if (const std::string name = roughlyCreatedName(text.text); !name.empty())
        file.createdNames.insert(name);
      Diagnostics unreported;
      ast::StatementPtr statement = parseStatement(text, unreported);
      if (!statement) return;
      const auto* create = statement->as<ast::CreateTable>();
      if (create && create->name.opaque()) file.createdNames.emplace();
      if (statement->as<ast::Set>())
        advance(analyzeTolerantly(*statement, state, *constants, unreported), state);
      statements.push_back(std::move(statement));
    });
    file.scripts.emplace_back(std::move(script), std::move(statements));
  }
}

void ProjectCatalog::replay(File& file) const {
  // The keys stay, since they decide what the file sees.
  for (auto& [key, table] : file.created) table = nullptr;
  for (auto& [key, table] : file.altered) table = nullptr;
  file.lookups.clear();
  const View others(*this, &file, &file.lookups);
  const auto constants = options_.makeEvaluator();
  for (const auto& [script, statements] : file.scripts) {
    ScriptState state = initialState(script, options_, others);
    for (const ast::StatementPtr& statement : statements) {
      Diagnostics unreported;
      const BoundStatement bound = analyzeTolerantly(*statement, state, *constants, unreported);
      file.note(bound, state.session);
      advance(bound, state);
    }
  }
}

void ProjectCatalog::mergeTables(const File& file) {
  for (const auto& [key, table] : file.created) {
    createdNames_.insert(key.second);
    if (!table) continue;
    if (file.isSchema) completeDatabases_.insert(key.first);
    TablePtr& created = tables_[key].created;
    if (!created) {
      created = table;
    } else if (created->definedAt && !haveSameShape(*created, *table)) {
      const bool schemaDecides =
          !file.isSchema && files_[positions_.at(created->definedAt.file->path())].isSchema;
      if (!schemaDecides) created = opaqueTableNamed(key);
    }
  }
  for (const auto& [key, table] : file.altered) {
    if (table) tables_[key].altered[file.position] = table;
  }
}

void ProjectCatalog::merge() {
  tables_.clear();
  for (const File& file : files_) {
    mergeTables(file);
    createdNames_.insert(file.createdNames.begin(), file.createdNames.end());
    functions_.insert(file.functions.begin(), file.functions.end());
    for (const auto& [name, made] : file.databases) {
      databases_.emplace(name, made.first);
      if (made.second || file.isSchema) completeDatabases_.insert(name);
    }
  }
  const Catalog* warehouse = options_.warehouse.get();
  if (warehouse == nullptr) return;
  for (const std::string& database : warehouse->databaseNames()) {
    databases_.emplace(database, warehouse->database(database).value());
    completeDatabases_.insert(database);
    for (const std::string& name : warehouse->tableNames(database)) {
      TablePtr& created = tables_[{database, name}].created;
      if (!created) created = warehouse->table(database, name);
    }
  }
  for (const UserFunction& each : warehouse->functions())
    functions_.emplace(Key(each.database, each.name), each);
}

/// Replays the files to which the others now give something else, until there are none.
void ProjectCatalog::settle() {
  for (int round = 1;; ++round) {
    merge();
    std::vector<File*> stale;
    for (File& file : files_) {
      const View others(*this, &file);
      const auto isCurrent = [&](const auto& lookup) {
        return isUnchanged(lookup.second, others.find(lookup.first));
      };
      if (!std::all_of(file.lookups.begin(), file.lookups.end(), isCurrent)) stale.push_back(&file);
    }
    if (stale.empty()) return;
    if (round == kMaxRounds) {
      for (const File* file : stale) {
        for (const auto& [key, table] : file->created) tables_[key] = {opaqueTableNamed(key)};
        for (const auto& [key, table] : file->altered) tables_[key] = {opaqueTableNamed(key)};
      }
      return;
    }
    options_.forEach(stale.size(), [&](size_t index) { replay(*stale[index]); });
  }
}

std::unique_ptr<Catalog> ProjectCatalog::seenFrom(const std::string& path) const {
  const auto found = positions_.find(path);
  return std::make_unique<View>(*this,
                                found != positions_.end() ? &files_[found->second] : nullptr);
}

}  // namespace hqlc::lint

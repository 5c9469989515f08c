#include "runtime/warehouse/warehouse.h"

#include "common/catalog/storage_formats.h"
#include "common/catalog/table_properties.h"
#include "common/diagnostic.h"
#include "common/strings.h"
#include "runtime/formats/transaction_folders.h"
#include "runtime/scheduler.h"
#include "runtime/warehouse/warehouse_state.h"

namespace hqlc {
namespace {

/// The metastore's catalog, or that of a warehouse that is yet to be made.
class StoredCatalog : public Catalog {
 public:
  StoredCatalog(Store& store, const Locations& locations) : store_(store) {
    empty_.apply(PutDatabase{defaultDatabase(locations)});
  }

  std::vector<std::string> databaseNames() const override { return open().databaseNames(); }
  std::optional<Database> database(std::string_view name) const override {
    return open().database(name);
  }
  std::vector<std::string> tableNames(std::string_view database) const override {
    return open().tableNames(database);
  }
  TablePtr table(std::string_view database, std::string_view name) const override {
    return open().table(database, name);
  }
  std::vector<Partition> partitions(const Table& table) const override {
    return open().partitions(table);
  }
  std::optional<Partition> partition(const Table& table,
                                     const std::vector<std::string>& values) const override {
    return open().partition(table, values);
  }
  std::vector<UserFunction> functions() const override { return open().functions(); }
  std::optional<UserFunction> function(std::string_view database,
                                       std::string_view name) const override {
    return database.empty() ? std::nullopt : open().function(database, name);
  }

 private:
  const Catalog& open() const {
    const Catalog* metastore = store_.metastore();
    return metastore != nullptr ? *metastore : empty_;
  }

  Store& store_;
  MemoryCatalog empty_;
};

void collectDataFiles(const std::string& path, const Locations& locations,
                      std::vector<FileInfo>& files) {
  checkCancelled();
  FileStatus status = statusOf(path, Links::Keep);
  if (status.kind == FileKind::Link) {
    locations.refuseLinkOut(path);
    status = statusOf(path);
    if (!status.exists()) fail("cannot read {}: it is a link that leads nowhere", path);
  }
  if (status.kind == FileKind::File) files.push_back({path, status.size});
  if (!status.isFolder()) return;
  for (const std::string& name : namesIn(path)) {
    if (!isHiddenName(name)) collectDataFiles(joinPath(path, name), locations, files);
  }
}

/// Each line of a SymlinkTextInputFormat table's files is the path or glob of the data itself.
std::vector<FileInfo> linkedFiles(const std::vector<FileInfo>& lists, const Locations& locations) {
  std::vector<FileInfo> files;
  for (const FileInfo& list : lists) {
    const std::string text = readFile(list.path).value_or("");
    for (const std::string_view line : split(text, '\n')) {
      if (trim(line).empty()) continue;
      const std::vector<std::string> paths = locations.match(locations.qualify(trim(line)));
      if (paths.empty()) fail("{} lists {}, which does not exist", list.path, trim(line));
      for (const std::string& path : paths) collectDataFiles(path, locations, files);
    }
  }
  return files;
}

class WarehouseTables : public TableAccess {
 public:
  explicit WarehouseTables(WarehouseState& state) : state_(state) {}

  std::vector<Partition> partitions(const Table& table) override {
    return state_.catalog.partitions(table);
  }

  std::vector<FileInfo> files(const Table& table, const Storage& storage) override {
    if (storage.location.empty()) return {};
    // Even a temporary table may lie in a folder that another connection is about to change.
    if (state_.store.access() != Store::Access::None) state_.store.metastore();
    const std::string folder = state_.locations.localPath(storage.location);
    std::vector<FileInfo> found = dataFilesIn(folder, state_.locations);
    if (storage.inputFormat.ends_with(".SymlinkTextInputFormat"))
      return linkedFiles(found, state_.locations);
    return isTransactional(table) ? currentRowFiles(std::move(found), folder) : found;
  }

  FileLayout layout(const Table& table, const Storage& storage) override {
    Properties properties = table.properties;
    // Avro reads every partition by the table's schema, so that it can evolve.
    const bool followsTable = classifyStorage(storage) == StorageKind::Avro &&
                              classifyStorage(table.storage) == StorageKind::Avro;
    const Properties& ofSerde = (followsTable ? table.storage : storage).serdeProperties;
    properties.insert(ofSerde.begin(), ofSerde.end());
    return {.storage = storage,
            .columns = table.columns(),
            .properties = std::move(properties),
            .settings = &state_.session.settings,
            .localPath = [&locations = state_.locations](
                             std::string_view uri) { return locations.resolve(uri); },
            .warn = state_.warn};
  }

  std::string scratchFolder() override { return state_.scratch.path(); }

 private:
  WarehouseState& state_;
};

}  // namespace

std::vector<FileInfo> dataFilesIn(const std::string& folder, const Locations& locations) {
  locations.refuseLinkOut(folder);
  std::vector<FileInfo> files;
  collectDataFiles(folder, locations, files);
  return files;
}

WarehouseState::WarehouseState(WarehouseOptions options, const Session& session)
    : session(session),
      warn(std::move(options.warn)),
      fileSystem(options.fileSystem != nullptr ? *options.fileSystem : FileSystem::local()),
      locations(options.path, std::move(options.mounts), options.outsidePaths, session),
      store(fileSystem, locations, warn),
      storedCatalog(std::make_unique<StoredCatalog>(store, locations)),
      catalog(storedCatalog.get()),
      tables(std::make_unique<WarehouseTables>(*this)) {}

Warehouse::Warehouse(WarehouseOptions options, const Session& session)
    : state_(std::make_unique<WarehouseState>(std::move(options), session)) {}

Warehouse::~Warehouse() = default;

const Catalog& Warehouse::catalog() const { return state_->catalog; }

FileSystem& Warehouse::fileSystem() const { return state_->fileSystem; }

TableAccess& Warehouse::tables() const { return *state_->tables; }

const Locations& Warehouse::locations() const { return state_->locations; }

Properties Warehouse::columnStatistics(const Table& table,
                                       const std::vector<std::string>& partition,
                                       std::string_view column) const {
  if (table.temporary) {
    return state_->temporaryStatistics[{table.storage.location, std::string(column)}];
  }
  const Metastore* metastore = state_->store.metastore();
  return metastore != nullptr ? metastore->columnStatistics(table, partition, column)
                              : Properties();
}

ReadScope::ReadScope(const Warehouse& warehouse)
    : state_(warehouse.state()), isOutermost_(state_.store.access() == Store::Access::None) {
  if (isOutermost_) state_.store.beginStatement(Store::Access::Read);
}

ReadScope::~ReadScope() {
  if (isOutermost_) state_.store.endStatement();
}

}  // namespace hqlc

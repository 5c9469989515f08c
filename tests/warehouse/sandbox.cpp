#include "warehouse/sandbox.h"

#include <doctest/doctest.h>
#include <unistd.h>

#include <cstdlib>

#include "common/catalog/partition_name.h"
#include "common/catalog/storage_formats.h"
#include "runtime/warehouse/trash.h"
#include "runtime/warehouse/warehouse_state.h"

namespace hqlc::test {

Sandbox::Sandbox() : outerDirectory_(normalPath(".")) {
  // In memory, where SQLite's thousands of syncs cost nothing.
  root_ = joinPath(realPath("/dev/shm"), "hqlc-test-XXXXXX");
  REQUIRE(mkdtemp(root_.data()) != nullptr);
  for (const auto& [variable, folder] : {std::pair{"HOME", "home"}, {"TMPDIR", "tmp"}}) {
    const char* outer = std::getenv(variable);
    outerEnvironment_[variable] =
        outer != nullptr ? std::optional<std::string>(outer) : std::nullopt;
    FileSystem::local().makeFolders(*this / folder);
    setenv(variable, (*this / folder).c_str(), 1);
  }
  FileSystem::local().makeFolders(*this / "work");
  REQUIRE(chdir((*this / "work").c_str()) == 0);
}

Sandbox::~Sandbox() {
  CHECK(chdir(outerDirectory_.c_str()) == 0);
  for (const auto& [variable, value] : outerEnvironment_) {
    value ? setenv(variable.c_str(), value->c_str(), 1) : unsetenv(variable.c_str());
  }
  FileSystem::local().removeTree(root_);
}

void Sandbox::write(std::string_view name, std::string_view bytes) const {
  FileSystem::local().makeFolders(parentPath(*this / name));
  FileSystem::local().remove(*this / name);
  FileSystem::local().write(*this / name, 0, bytes);
}

void Sandbox::copy(const std::string& from, std::string_view to) const {
  if (!statusOf(from).isFolder()) return write(to, *readFile(from));
  FileSystem::local().makeFolders(*this / to);
  for (const std::string& name : namesIn(from)) copy(joinPath(from, name), joinPath(to, name));
}

Client::Client(const Sandbox& box, FileSystem* fileSystem, std::string_view folder)
    : warehouse({.path = box / folder,
                 .warn = [this](std::string message) { warnings.push_back(std::move(message)); },
                 .fileSystem = fileSystem},
                session) {}

void Client::commit(const std::function<void(Transaction&)>& change) {
  Transaction transaction(warehouse);
  change(transaction);
  transaction.commit();
}

void Client::apply(const CatalogChange& change) {
  commit([&](Transaction& transaction) { transaction.apply(change); });
}

TablePtr Client::table(std::string_view name, std::string_view database) const {
  const ReadScope scope(warehouse);
  return warehouse.catalog().table(database, name);
}

std::string Client::contents(std::string_view name, std::string_view database) const {
  const ReadScope scope(warehouse);
  const TablePtr found = table(name, database);
  if (!found) return "no such table";
  std::string text;
  const auto append = [&](const Storage& storage) {
    for (const FileInfo& file : warehouse.tables().files(*found, storage))
      text += *readFile(file.path);
  };
  if (!found->isPartitioned()) append(found->storage);
  for (const Partition& partition : warehouse.catalog().partitions(*found)) {
    text += "[" + partitionName(found->partitionKeys, partition.values) + "]";
    append(partition.storage);
  }
  return text;
}

size_t Client::trashSize() const {
  const ReadScope scope(warehouse);
  const Metastore* metastore = warehouse.state().store.metastore();
  return metastore != nullptr ? trashEntries(*metastore, warehouse.locations()).size() : 0;
}

Table textTable(std::string name, std::string location, const std::vector<std::string>& keys) {
  Table table{
      .database = "default", .name = std::move(name), .storage = storageOfFormat("textfile")};
  table.storage.serde = serdes::kLazySimple;
  table.storage.columns = {{"line", TypeKind::String}};
  table.storage.location = std::move(location);
  for (const std::string& key : keys) table.partitionKeys.push_back({key, TypeKind::String});
  return table;
}

void addFile(Transaction& transaction, std::string_view table,
             const std::vector<std::string>& values, std::string_view name,
             std::string_view bytes) {
  const Catalog& catalog = transaction.warehouse().catalog();
  const TablePtr found = catalog.table("default", table);
  std::string location = found->storage.location;
  if (!values.empty()) {
    if (!catalog.partition(*found, values)) {
      transaction.apply(PutPartition{found, Transaction::newPartition(*found, values)});
    }
    location = catalog.partition(*found, values)->storage.location;
  }
  transaction.files().writeFile(joinPath(transaction.folderOf(location), name), bytes);
}

}  // namespace hqlc::test

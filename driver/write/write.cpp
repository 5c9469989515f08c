#include "driver/write/write.h"

#include <algorithm>
#include <set>

#include "common/catalog/storage_formats.h"
#include "common/catalog/table_properties.h"
#include "common/diagnostic.h"
#include "driver/write/table_part.h"
#include "runtime/warehouse/file_changes.h"
#include "runtime/warehouse/file_system.h"

namespace hqlc {
namespace {

/// A branch whose rows are in staged files.
struct StagedBranch {
  const WriteTarget* target = nullptr;
  std::vector<WrittenFolder> folders;
};

std::vector<std::string> allValues(const TableTarget& target,
                                   const std::vector<std::string>& dynamicValues) {
  std::vector<std::string> values = target.staticValues;
  values.insert(values.end(), dynamicValues.begin(), dynamicValues.end());
  return values;
}

bool makesDynamicPartitions(const TableTarget& target) {
  return target.dynamicKeyCount() > 0 && target.mode != TableTarget::Mode::Rewrite;
}

/// Tells which of a table's partitions a branch replaces.
class Replaced {
 public:
  explicit Replaced(const TableTarget& target)
      : isAll_(target.mode == TableTarget::Mode::Overwrite ||
               (target.mode == TableTarget::Mode::Rewrite && !target.table->isPartitioned())),
        rewritten_(target.rewrittenPartitions.begin(), target.rewrittenPartitions.end()) {}

  bool contains(const std::vector<std::string>& values) const {
    return isAll_ || rewritten_.contains(values);
  }

 private:
  bool isAll_;
  std::set<std::vector<std::string>> rewritten_;
};

std::vector<WrittenFolder> stageRows(Transaction& transaction, WriteOptions options,
                                     const std::function<void(BatchSink&)>& produce) {
  const std::unique_ptr<TableWriter> writer = makeTableWriter(transaction, std::move(options));
  produce(*writer);
  return writer->takeFolders();
}

std::vector<WrittenFolder> stageElsewhere(Transaction& transaction, const std::string& folder,
                                          StagingOrder order, const BranchRunner& runner) {
  order.folder = transaction.files().stage(folder);
  transaction.warehouse().fileSystem().makeFolder(order.folder, 0700);
  return mergeStaged(runner.stageElsewhere(order));
}

std::vector<WrittenFolder> stageTableElsewhere(Transaction& transaction, const TablePtr& table,
                                               const TableTarget& target,
                                               const BranchRunner& runner) {
  StagingOrder order{.table = *table,
                     .dynamicKeyCount = target.dynamicKeyCount(),
                     .limitsPartitions = makesDynamicPartitions(target)};
  const Replaced replaced(target);
  const std::vector<std::string>& leading = target.staticValues;
  for (const Partition& partition : transaction.warehouse().catalog().partitions(*table)) {
    const std::vector<std::string>& values = partition.values;
    if (haveSameFormat(partition.storage, table->storage) ||
        !std::equal(leading.begin(), leading.end(), values.begin())) {
      continue;
    }
    order.otherFormats[{values.begin() + std::ssize(leading), values.end()}] =
        TablePart(transaction, table, values).storageForWriting(replaced.contains(values));
  }
  std::vector<WrittenFolder> folders = stageElsewhere(
      transaction, transaction.folderOf(table->storage.location), std::move(order), runner);
  if (makesDynamicPartitions(target))
    checkDynamicPartitionCount(transaction.session().settings, std::ssize(folders));
  return folders;
}

/// INSERT INTO may fill an immutable table, or one of its partitions, only once.
void checkMutable(Transaction& transaction, const TablePtr& table, const TableTarget& target) {
  if (target.mode != TableTarget::Mode::Append || !isPropertyTrue(table->properties, "immutable"))
    return;
  const Storage storage = target.dynamicKeyCount() > 0
                              ? table->storage
                              : TablePart(transaction, table, target.staticValues).storage();
  if (transaction.warehouse().tables().files(*table, storage).empty()) return;
  reject(10256, "Inserting into a non-empty immutable table is not allowed {}", table->name);
}

std::vector<WrittenFolder> stageTableHere(Transaction& transaction, const TablePtr& table,
                                          const TableTarget& target, const BranchRunner& runner) {
  TableAccess& tables = transaction.warehouse().tables();
  const Destination usual = makeDestination("", tables.layout(*table, table->storage));
  const Replaced replaced(target);
  int64_t partitionCount = 0;
  const auto destinationOf = [&](const std::vector<std::string>& dynamicValues) {
    if (makesDynamicPartitions(target)) {
      checkDynamicPartitionCount(transaction.session().settings, ++partitionCount);
    }
    const TablePart part(transaction, table, allValues(target, dynamicValues));
    const Storage storage = part.storageForWriting(replaced.contains(part.values()));
    if (haveSameFormat(storage, table->storage)) {
      return Destination{part.folder(), usual.format, usual.isJoinable};
    }
    return makeDestination(part.folder(), tables.layout(*table, storage));
  };
  return stageRows(transaction,
                   {.columns = table->columns(),
                    .dynamicKeyCount = target.dynamicKeyCount(),
                    .bucketCount = target.isBucketed() ? table->storage.bucketCount : 0,
                    .destinationOf = destinationOf},
                   runner.run);
}

std::vector<WrittenFolder> stageTable(Transaction& transaction, const TableTarget& target,
                                      const BranchRunner& runner) {
  const TablePtr table = transaction.current(*target.table);
  if (target.ifNotExists && table->isPartitioned() &&
      TablePart(transaction, table, target.staticValues).exists()) {
    return {};
  }
  checkMutable(transaction, table, target);
  std::vector<WrittenFolder> folders =
      (runner.run ? stageTableHere : stageTableElsewhere)(transaction, table, target, runner);
  if (folders.empty() && makesDynamicPartitions(target) &&
      transaction.session().settings.flag("hive.error.on.empty.partition")) {
    fail("the statement makes no partition, and hive.error.on.empty.partition is true");
  }
  return folders;
}

void publishTable(Transaction& transaction, const TableTarget& target,
                  const std::vector<WrittenFolder>& folders) {
  const TablePtr table = transaction.current(*target.table);
  const Replaced replaced(target);
  std::set<std::vector<std::string>> written;
  for (const WrittenFolder& folder : folders) {
    TablePart part(transaction, table, allValues(target, folder.dynamicValues));
    written.insert(part.values());
    const bool isReplaced = replaced.contains(part.values());
    if (!isReplaced && folder.rows == 0 && part.exists()) continue;
    if (isReplaced) part.overwrite();
    part.add(folder.files, folder.rows);
    part.save();
  }
  for (const std::vector<std::string>& values : target.rewrittenPartitions) {
    if (written.contains(values)) continue;
    TablePart part(transaction, table, values);
    part.overwrite();
    part.save();
  }
}

std::string folderOf(const Transaction& transaction, const DirectoryTarget& target) {
  const Locations& locations = transaction.warehouse().locations();
  const std::string& written = target.storage.location;
  return transaction.folderOf(target.local ? locations.qualifyLocal(written)
                                           : locations.qualify(written));
}

std::vector<WrittenFolder> stageDirectory(Transaction& transaction, const DirectoryTarget& target,
                                          const BranchRunner& runner) {
  const Table shape{.storage = target.storage};
  const std::string folder = folderOf(transaction, target);
  transaction.checkReplaceable(folder);
  // Scripts go on to read FOLDER/*, which must match something, so there is always a file.
  if (!runner.run)
    return stageElsewhere(transaction, folder, {.table = shape, .writesEmptyFile = true}, runner);
  const auto destinationOf = [&](const std::vector<std::string>&) {
    return makeDestination(folder, transaction.warehouse().tables().layout(shape, shape.storage));
  };
  return stageRows(
      transaction,
      {.columns = shape.columns(), .writesEmptyFile = true, .destinationOf = destinationOf},
      runner.run);
}

void publishDirectory(Transaction& transaction, const DirectoryTarget& target,
                      const std::vector<NewFile>& newFiles) {
  FileChanges& files = transaction.files();
  const std::string folder = folderOf(transaction, target);
  files.makeFolders(folder);
  transaction.clearFolder(folder);
  for (const NewFile& file : newFiles) files.move(file.path, joinPath(folder, file.name));
}

}  // namespace

const BoundWrite* writeOf(const BoundStatement& statement) {
  const auto* ddl = statement.as<BoundDdl>();
  return ddl && ddl->write ? &*ddl->write : statement.as<BoundWrite>();
}

bool mayBeStagedElsewhere(const WriteTarget& target) {
  if (const auto* directory = std::get_if<DirectoryTarget>(&target)) return !directory->local;
  const auto* table = std::get_if<TableTarget>(&target);
  return table != nullptr && !table->table->temporary && !table->isBucketed();
}

uint64_t runWrite(Transaction& transaction, const BoundWrite& write,
                  const std::vector<BranchRunner>& runners) {
  std::vector<StagedBranch> staged;
  for (size_t branch = 0; branch < write.branches.size(); ++branch) {
    const WriteTarget& target = write.branches[branch].target;

    if (const auto* table = std::get_if<TableTarget>(&target)) {
      staged.push_back({&target, stageTable(transaction, *table, runners[branch])});
    } else if (const auto* directory = std::get_if<DirectoryTarget>(&target)) {
      staged.push_back({&target, stageDirectory(transaction, *directory, runners[branch])});
    }
  }

  uint64_t rows = 0;
  for (const auto& [target, folders] : staged) {
    if (const auto* table = std::get_if<TableTarget>(target)) {
      publishTable(transaction, *table, folders);
    } else {
      publishDirectory(transaction, std::get<DirectoryTarget>(*target), folders.front().files);
    }
    for (const WrittenFolder& folder : folders) rows += folder.rows;
  }
  return rows;
}

}  // namespace hqlc

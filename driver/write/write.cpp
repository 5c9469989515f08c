#include "driver/write/write.h"

#include <fmt/format.h>

#include <set>

#include "common/catalog/table_properties.h"
#include "common/diagnostic.h"
#include "driver/write/table_part.h"
#include "runtime/warehouse/file_changes.h"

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

/// hqlc is one node, so both of Hive's limits apply to the whole statement.
void checkDynamicPartitionCount(const Settings& settings, int64_t count) {
  // Each partition has at least one file.
  if (const int64_t files = settings.integer("hive.exec.max.created.files"); count > files) {
    fail("the statement makes more than {} files, the limit in hive.exec.max.created.files", files);
  }
  const int64_t most = settings.integer("hive.exec.max.dynamic.partitions");
  const int64_t mostPerNode = settings.integer("hive.exec.max.dynamic.partitions.pernode");
  // Hive checks the limit for a node before it adds a partition, and so allows one more.
  if (count <= most && count <= mostPerNode + 1) return;
  const bool isTotal = count > most;
  Diagnostic error{.phase = Phase::Execution, .code = isTotal ? 0 : 20004};
  error.message = fmt::format("the statement makes more than {} dynamic partitions",
                              isTotal ? most : mostPerNode);
  error.help =
      "raise hive.exec.max.dynamic.partitions and hive.exec.max.dynamic.partitions.pernode";
  throw Error(std::move(error));
}

std::vector<WrittenFolder> stageRows(Transaction& transaction, WriteOptions options,
                                     const std::function<void(BatchSink&)>& produce) {
  const std::unique_ptr<TableWriter> writer = makeTableWriter(transaction, std::move(options));
  produce(*writer);
  return writer->takeFolders();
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

std::vector<WrittenFolder> stageTable(Transaction& transaction, const TableTarget& target,
                                      const std::function<void(BatchSink&)>& produce) {
  const TablePtr table = transaction.current(*target.table);
  if (target.ifNotExists && table->isPartitioned() &&
      TablePart(transaction, table, target.staticValues).exists()) {
    return {};
  }
  TableAccess& tables = transaction.warehouse().tables();
  checkMutable(transaction, table, target);
  const Destination usual = makeDestination("", tables.layout(*table, table->storage));
  const Replaced replaced(target);
  int64_t partitionCount = 0;
  const auto destinationOf = [&](const std::vector<std::string>& dynamicValues) {
    if (!dynamicValues.empty() && target.mode != TableTarget::Mode::Rewrite) {
      checkDynamicPartitionCount(transaction.session().settings, ++partitionCount);
    }
    const TablePart part(transaction, table, allValues(target, dynamicValues));
    const Storage storage = part.storageForWriting(replaced.contains(part.values()));
    const Storage& own = table->storage;
    if (storage.inputFormat == own.inputFormat && storage.serde == own.serde &&
        storage.serdeProperties == own.serdeProperties) {
      return Destination{part.folder(), usual.format, usual.isJoinable};
    }
    return makeDestination(part.folder(), tables.layout(*table, storage));
  };
  std::vector<WrittenFolder> folders =
      stageRows(transaction,
                {.columns = table->columns(),
                 .dynamicKeyCount = target.dynamicKeyCount(),
                 .bucketCount = target.isBucketed() ? table->storage.bucketCount : 0,
                 .destinationOf = destinationOf},
                produce);
  if (partitionCount == 0 && target.dynamicKeyCount() > 0 &&
      target.mode != TableTarget::Mode::Rewrite &&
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
                                          const std::function<void(BatchSink&)>& produce) {
  const Table shape{.storage = target.storage};
  const std::string folder = folderOf(transaction, target);
  transaction.checkReplaceable(folder);
  const auto destinationOf = [&](const std::vector<std::string>&) {
    return makeDestination(folder, transaction.warehouse().tables().layout(shape, shape.storage));
  };
  // Scripts go on to read FOLDER/*, which must match something.
  return stageRows(
      transaction,
      {.columns = shape.columns(), .writesEmptyFile = true, .destinationOf = destinationOf},
      produce);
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

uint64_t runWrite(Transaction& transaction, const BoundWrite& write, const BranchRunner& run) {
  std::vector<StagedBranch> staged;
  for (size_t branch = 0; branch < write.branches.size(); ++branch) {
    const WriteTarget& target = write.branches[branch].target;
    const auto produce = [&](BatchSink& sink) { run(branch, sink); };
    if (const auto* table = std::get_if<TableTarget>(&target)) {
      staged.push_back({&target, stageTable(transaction, *table, produce)});
    } else if (const auto* directory = std::get_if<DirectoryTarget>(&target)) {
      staged.push_back({&target, stageDirectory(transaction, *directory, produce)});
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

#include "driver/write/staging_order.h"

#include <fmt/format.h>

#include "common/diagnostic.h"
#include "runtime/warehouse/file_system.h"
#include "runtime/warehouse/paths.h"

namespace hqlc {

std::vector<WrittenFolder> stageByOrder(const StagingOrder& order, const Warehouse& warehouse,
                                        const Settings& settings,
                                        const std::function<void(BatchSink&)>& produce) {
  const auto destinationFor = [&](const Storage& storage) {
    return makeDestination(order.folder, warehouse.tables().layout(order.table, storage));
  };
  const Destination usual = destinationFor(order.table.storage);
  int64_t partitionCount = 0;
  const auto destinationOf = [&](const std::vector<std::string>& dynamicValues) {
    if (order.limitsPartitions) checkDynamicPartitionCount(settings, ++partitionCount);
    const auto other = order.otherFormats.find(dynamicValues);
    return other == order.otherFormats.end() ? usual : destinationFor(other->second);
  };
  size_t fileCount = 0;
  const std::unique_ptr<TableWriter> writer = makeTableWriter(
      warehouse,
      [&](const std::string& folder) { return joinPath(folder, std::to_string(++fileCount)); },
      {.columns = order.table.columns(),
       .dynamicKeyCount = order.dynamicKeyCount,
       .writesEmptyFile = order.writesEmptyFile,
       .destinationOf = destinationOf});
  produce(*writer);
  std::vector<WrittenFolder> folders = writer->takeFolders();
  for (const WrittenFolder& folder : folders) {
    for (const NewFile& file : folder.files) warehouse.fileSystem().sync(file.path);
  }
  warehouse.fileSystem().sync(order.folder);
  return folders;
}

std::vector<WrittenFolder> mergeStaged(std::vector<WrittenFolder> staged) {
  std::map<std::vector<std::string>, WrittenFolder> byValues;
  for (WrittenFolder& part : staged) {
    WrittenFolder& whole = byValues[part.dynamicValues];
    whole.dynamicValues = part.dynamicValues;
    whole.rows += part.rows;
    for (NewFile& file : part.files) {
      const size_t extension = std::min(file.name.find('.'), file.name.size());
      file.name.replace(0, extension, dataFileName(whole.files.size()));
      whole.files.push_back(std::move(file));
    }
  }
  staged.clear();
  for (auto& [values, folder] : byValues) staged.push_back(std::move(folder));
  return staged;
}

/// Both of Hive's limits apply to the whole statement, as they would on one node.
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

}  // namespace hqlc

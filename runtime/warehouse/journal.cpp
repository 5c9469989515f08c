#include "runtime/warehouse/journal.h"

#include <libdeflate.h>

#include <algorithm>

#include "runtime/formats/bytes.h"
#include "runtime/formats/input_file.h"
#include "runtime/scheduler.h"
#include "runtime/warehouse/paths.h"

namespace hqlc {
namespace {

/// The size of the intent, which is 0 in a blank journal, and its CRC-32.
constexpr size_t kHeaderBytes = 2 * sizeof(uint64_t);
/// Overwriting a file in place is the cheapest to sync, so only a long journal is cut.
constexpr size_t kKeptBytes = 16 << 10;
/// Beyond this many paths one sync of the device is quicker, though it waits for others' writes
/// too.
constexpr size_t kMostSingleSyncs = 1024;
/// Syncs wait rather than compute, and a disk serves those that overlap together.
constexpr size_t kMostSyncThreads = 8;
constexpr size_t kSyncsPerThread = 8;

uint64_t checksum(std::string_view bytes) {
  return libdeflate_crc32(0, bytes.data(), bytes.size());
}

bool exists(const std::string& path) { return statusOf(path, Links::Keep).exists(); }

}  // namespace

Journal::Journal(FileSystem& fileSystem, const Locations& locations)
    : fileSystem_(fileSystem),
      locations_(locations),
      path_(joinPath(locations.stateFolder(), "journal")) {}

void Journal::create() { fileSystem_.write(path_, 0, ""); }

bool Journal::isBlank() const {
  return !exists(path_) ||
         InputFile(path_).head(kHeaderBytes).find_first_not_of('\0') == std::string::npos;
}

std::optional<Intent> Journal::read() const {
  const std::string bytes = readFile(path_).value_or("");
  if (bytes.size() < kHeaderBytes) return std::nullopt;
  ByteReader reader(bytes);
  const auto size = reader.little<uint64_t>();
  const auto expected = reader.little<uint64_t>();
  if (size == 0 || size > reader.remaining()) return std::nullopt;
  const std::string_view record = reader.bytes(size);
  if (checksum(record) != expected) return std::nullopt;
  return decodeRecord<Intent>(record, locations_);
}

void Journal::record(const Intent& intent) {
  const std::string record = encodeRecord(intent, locations_);
  std::string bytes;
  appendLittle<uint64_t>(bytes, record.size());
  appendLittle(bytes, checksum(record));
  const bool isNew = !exists(path_);
  fileSystem_.write(path_, 0, bytes + record);
  fileSystem_.sync(path_);
  if (isNew) fileSystem_.sync(locations_.stateFolder());
}

void Journal::clear() {
  if (statusOf(path_).size > kKeptBytes) {
    fileSystem_.truncate(path_);
  } else {
    fileSystem_.write(path_, 0, std::string(kHeaderBytes, '\0'));
  }
}

void Journal::rollBack(const Intent& intent) {
  undoSteps(fileSystem_, intent.steps);
  syncPaths(fileSystem_, foldersChangedBy(intent.steps, locations_));
  clear();
  fileSystem_.sync(path_);
}

void takeSteps(FileSystem& fileSystem, const std::vector<FileStep>& steps) {
  for (const FileStep& step : steps) {
    step.from.empty() ? fileSystem.makeFolder(step.to, 0777)
                      : fileSystem.rename(step.from, step.to);
  }
}

void undoSteps(FileSystem& fileSystem, const std::vector<FileStep>& steps) {
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    if (step->from.empty()) {
      if (statusOf(step->to, Links::Keep).isFolder() && namesIn(step->to).empty()) {
        fileSystem.remove(step->to);
      }
    } else if (exists(step->to) && !exists(step->from)) {
      fileSystem.makeFolders(parentPath(step->from));
      fileSystem.rename(step->to, step->from);
    }
  }
}

std::set<std::string> foldersChangedBy(const std::vector<FileStep>& steps,
                                       const Locations& locations) {
  std::set<std::string> folders;
  const auto isBelowRoot = [&](const std::string& folder) {
    return locations.toStored(folder) != folder && locations.toStored(folder) != ".";
  };
  const auto addWithParents = [&](std::string folder) {
    while (folders.insert(folder).second && isBelowRoot(folder) &&
           !isWithin(folder, locations.stateFolder())) {
      folder = parentPath(folder);
    }
  };
  for (const FileStep& step : steps) {
    addWithParents(step.from.empty() ? step.to : parentPath(step.from));
    addWithParents(parentPath(step.to));
    if (folders.contains(step.from)) folders.insert(step.to);
  }
  return folders;
}

void syncPaths(FileSystem& fileSystem, const std::set<std::string>& paths) {
  std::vector<std::string> existing;
  std::copy_if(paths.begin(), paths.end(), std::back_inserter(existing),
               [](const std::string& path) { return statusOf(path).exists(); });
  if (existing.size() > kMostSingleSyncs) {
    std::set<uint64_t> synced;
    for (const std::string& path : existing) {
      if (synced.insert(fileSystem.deviceOf(path)).second) fileSystem.syncDevice(path);
    }
    return;
  }
  const CancellationScope uncancellable(nullptr);  // Undoing a cancelled statement syncs too.
  parallelFor(
      existing.size(), [&](size_t, size_t index) { fileSystem.sync(existing[index]); },
      std::min(existing.size() / kSyncsPerThread, kMostSyncThreads));
}

}  // namespace hqlc

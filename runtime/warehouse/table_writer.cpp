#include "runtime/warehouse/table_writer.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <set>

#include "common/catalog/storage_formats.h"
#include "common/strings.h"
#include "runtime/formats/columnar/columnar_file.h"
#include "runtime/formats/hadoop/codec_names.h"
#include "runtime/scheduler.h"
#include "runtime/warehouse/file_changes.h"
#include "runtime/warehouse/row_router.h"
#include "runtime/warehouse/row_stash.h"
#include "runtime/warehouse/warehouse_state.h"

namespace hqlc {
namespace {

constexpr size_t kMostBufferedBytes = size_t{1} << 30;
/// What an open writer may take besides the bytes that it reports.
constexpr size_t kLineWriterBytes = 256 << 10;
constexpr size_t kWriterBytesPerColumn = 128 << 10;

/// Fewer would make a row group that is slow to read.
constexpr uint64_t kFewestFlushedRows = 4096;

/// One file. Workers share it only if it is a bucket's, or the rows are sorted.
struct Output {
  Output(const Destination& destination, FileSystem& fileSystem, std::string path)
      : destination(destination), file(fileSystem, std::move(path)) {}

  size_t bufferedBytes() const {
    return file.bufferedBytes() + (writer  ? writer->bufferedBytes()
                                   : stash ? stash->bufferedBytes()
                                           : 0);
  }

  void flush() {
    if (writer) writer->flush();
    if (stash) stash->spill();
    file.flush();
  }

  void finish() {
    if (stash) {
      writer = destination.format->writer(file);
      stash->replay([&](const Batch& batch) { writer->write(batch, Selection::all(batch.rows)); });
      stash.reset();
    }
    if (writer) writer->finish();
    writer.reset();
    file.finish();
  }

  const Destination& destination;
  std::mutex mutex;
  StagedFile file;
  std::unique_ptr<FileWriter> writer;
  std::unique_ptr<RowStash> stash;
  std::atomic<uint64_t> rows = 0;
};

struct Folder {
  Destination destination;
  /// By bucket or worker.
  std::map<size_t, std::unique_ptr<Output>> outputs;
};

/// Sorted rows of a joinable format, which a worker encodes before it is its morsel's turn.
struct HeldBytes : OutputStream {
  void write(std::string_view more) override { bytes += more; }

  std::string bytes;
  std::unique_ptr<FileWriter> writer;
};

struct Target {
  Output* output;
  size_t lastMorsel = 0;
  uint64_t unflushedRows = 0;
};

struct Worker {
  RowRouter router;
  /// By route.
  std::vector<Target> targets;
  /// The routes that have enough rows to be flushed once no more come.
  std::vector<size_t> filledRoutes;
  /// The last that had any rows.
  size_t lastMorsel = 0;
  std::map<Output*, HeldBytes> held;
  size_t heldBytes = 0;
};

/// Lets morsels through one after another.
class Turns {
 public:
  /// False if the statement has failed.
  bool waitFor(size_t morsel) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return abandoned_ || current_ == morsel; });
    return !abandoned_;
  }

  void end(size_t morsel) {
    const std::lock_guard lock(mutex_);
    ended_.insert(morsel);
    while (ended_.erase(current_) != 0) ++current_;
    changed_.notify_all();
  }

  void abandon() {
    const std::lock_guard lock(mutex_);
    abandoned_ = true;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t current_ = 0;
  std::set<size_t> ended_;
  bool abandoned_ = false;
};

class ParallelWriter : public TableWriter {
 public:
  ParallelWriter(const Warehouse& warehouse, StagePath stage, WriteOptions options)
      : warehouse_(warehouse.state()), stage_(std::move(stage)), options_(std::move(options)) {
    for (const Column& column : options_.columns) physicals_.push_back(column.type.physical());
    if (options_.dynamicKeyCount == 0) folderOf({});
  }

  void begin(size_t workers, bool sorted) override {
    takesTurns_ = sorted && workers > 1;
    for (size_t worker = 0; worker < workers; ++worker) {
      workers_.push_back(std::make_unique<Worker>(
          RowRouter(options_.columns.size(), options_.dynamicKeyCount, isBucketed())));
    }
  }

  void consume(size_t number, size_t morsel, const Batch& batch) override {
    if (batch.rows == 0) return;
    Worker& worker = *workers_[number];
    bool hasTurn = !takesTurns_;
    int64_t growth = 0;
    for (const RowRouter::Route* route : worker.router.route(batch)) {
      Output& output = outputFor(worker, number, *route, morsel);
      output.rows.fetch_add(route->rows.count, std::memory_order_relaxed);
      if (takesTurns_ && output.destination.isJoinable) {
        hold(worker, output, batch, route->rows);
        continue;
      }
      if (!std::exchange(hasTurn, true) && !turns_.waitFor(morsel)) return;
      growth += change(output, [&] { write(output, batch, route->rows); });
    }
    if (worker.heldBytes > budget_ / (2 * workers_.size())) release(worker, morsel);
    if (std::cmp_greater(buffered_ += growth, budget_ / 2)) flushFullest(worker);
  }

  void endMorsel(size_t worker, size_t morsel) override {
    if (!takesTurns_) return flushPassed(*workers_[worker], morsel);
    release(*workers_[worker], morsel);
    turns_.end(morsel);
  }

  void abandon() override { turns_.abandon(); }

  void finish() override {
    std::vector<Output*> outputs;
    for (auto& [values, folder] : folders_) {
      // Hive finds a bucket by its file's place among the others, so none may be missing.
      for (int bucket = 0; bucket < options_.bucketCount; ++bucket) outputOf(folder, bucket);
      if (options_.writesEmptyFile && folder.outputs.empty()) outputOf(folder, 0);
      for (auto& [number, output] : folder.outputs) outputs.push_back(output.get());
    }
    // Open writers first, to free their memory for those of the stashed rows.
    std::stable_partition(outputs.begin(), outputs.end(),
                          [](const Output* output) { return output->writer != nullptr; });
    parallelFor(outputs.size(), [&](size_t, size_t index) { outputs[index]->finish(); });
  }

  std::vector<WrittenFolder> takeFolders() override {
    std::vector<WrittenFolder> written;
    for (const auto& [values, folder] : folders_) {
      WrittenFolder& result = written.emplace_back(values);
      for (const auto& [number, output] : folder.outputs) {
        // An empty file is not valid for a codec.
        const std::string extension =
            output->file.size() > 0 ? folder.destination.format->fileExtension() : "";
        result.files.push_back(
            {output->file.path(), dataFileName(result.files.size()) + extension});
        result.rows += output->rows;
      }
    }
    return written;
  }

 private:
  bool isBucketed() const { return options_.bucketCount > 0; }

  Folder& folderOf(const std::vector<std::string>& values) {
    const auto found = folders_.find(values);
    if (found != folders_.end()) return found->second;
    return folders_.emplace(values, Folder{options_.destinationOf(values)}).first->second;
  }

  Output& outputOf(Folder& folder, size_t number) {
    std::unique_ptr<Output>& output = folder.outputs[number];
    if (!output) {
      output = std::make_unique<Output>(folder.destination, warehouse_.fileSystem,
                                        stage_(folder.destination.folder));
    }
    return *output;
  }

  Output& outputOf(const RowRouter::Route& route, size_t worker) {
    std::vector<std::string> values;
    for (const StringRef& key : route.keys) {
      values.emplace_back(key.size() == 0 ? defaultPartition_ : key.view());
    }
    const std::lock_guard lock(mutex_);
    return outputOf(folderOf(values), isBucketed() ? route.bucket : takesTurns_ ? 0 : worker);
  }

  Output& outputFor(Worker& worker, size_t number, const RowRouter::Route& route, size_t morsel) {
    if (route.number == worker.targets.size()) worker.targets.push_back({&outputOf(route, number)});
    Target& target = worker.targets[route.number];
    target.lastMorsel = worker.lastMorsel = morsel;
    const bool wasFilled = target.unflushedRows >= kFewestFlushedRows;
    target.unflushedRows += route.rows.count;
    if (!wasFilled && target.unflushedRows >= kFewestFlushedRows)
      worker.filledRoutes.push_back(route.number);
    return *target.output;
  }

  /// Input often goes through the partitions in order, so the memory of one that a morsel did not
  /// touch is better spent on the next.
  void flushPassed(Worker& worker, size_t morsel) {
    if (isBucketed()) return;
    std::erase_if(worker.filledRoutes, [&](size_t route) {
      Target& target = worker.targets[route];
      if (target.lastMorsel == morsel || worker.lastMorsel != morsel) return false;
      buffered_ += change(*target.output, [&] { target.output->flush(); });
      target.unflushedRows = 0;
      return true;
    });
  }

  /// Gives the growth of the output's buffers.
  int64_t change(Output& output, const auto& action) {
    std::unique_lock lock(output.mutex, std::defer_lock);
    if (takesTurns_ || isBucketed()) lock.lock();
    const size_t before = output.bufferedBytes();
    action();
    return static_cast<int64_t>(output.bufferedBytes() - before);
  }

  void write(Output& output, const Batch& batch, Selection rows) {
    if (!output.writer && !output.stash) open(output);
    output.writer ? output.writer->write(batch, rows) : output.stash->add(batch, rows);
  }

  void open(Output& output) {
    const size_t cost = output.destination.isJoinable
                            ? kLineWriterBytes
                            : kLineWriterBytes + kWriterBytesPerColumn * physicals_.size();
    const std::lock_guard lock(mutex_);
    if (++openWriters_ <= workers_.size() || openWriters_ * cost <= budget_ / 2) {
      output.writer = output.destination.format->writer(output.file);
    } else {
      output.stash = std::make_unique<RowStash>(physicals_, warehouse_.scratch.newPath("rows"));
    }
  }

  void hold(Worker& worker, Output& output, const Batch& batch, Selection rows) {
    HeldBytes& held = worker.held[&output];
    if (!held.writer) held.writer = output.destination.format->writer(held);
    worker.heldBytes -= held.bytes.size() + held.writer->bufferedBytes();
    held.writer->write(batch, rows);
    worker.heldBytes += held.bytes.size() + held.writer->bufferedBytes();
  }

  void release(Worker& worker, size_t morsel) {
    for (auto& [output, held] : worker.held) held.writer->finish();
    if (!worker.held.empty() && turns_.waitFor(morsel)) {
      for (auto& [output, held] : worker.held) {
        buffered_ += change(*output, [&] { output->file.write(held.bytes); });
      }
    }
    worker.held.clear();
    worker.heldBytes = 0;
  }

  /// Leaves the small ones, which would make tiny row groups and free little.
  void flushFullest(Worker& worker) {
    const size_t least = budget_ / (8 * workers_.size() * worker.targets.size());
    for (const Target& target : worker.targets) {
      Output* output = target.output;
      buffered_ += change(*output, [&] {
        if (output->bufferedBytes() >= least) output->flush();
      });
    }
  }

  WarehouseState& warehouse_;
  const StagePath stage_;
  const WriteOptions options_;
  const std::string_view defaultPartition_ =
      warehouse_.session.settings.text("hive.exec.default.partition.name");
  const size_t budget_ = std::min(memory::limit() / 4, kMostBufferedBytes);
  std::vector<Physical> physicals_;
  bool takesTurns_ = false;
  Turns turns_;
  /// Signed, since one worker may report a flush before another reports the growth.
  std::atomic<int64_t> buffered_ = 0;

  std::mutex mutex_;
  std::map<std::vector<std::string>, Folder> folders_;
  size_t openWriters_ = 0;
  std::vector<std::unique_ptr<Worker>> workers_;
};

/// Many clusters write LZO, whose library is under the GPL. Another codec gives the same rows, and
/// every reader finds a file's codec in the file or its name, so the script runs with a warning.
void avoidLzo(FileLayout& layout) {
  const Container container = containerOfInputFormat(layout.storage.inputFormat);
  if (container == Container::Orc || container == Container::Parquet) {
    const char* key = container == Container::Orc ? "orc.compress" : "parquet.compression";
    if (!equalsIgnoreCase(trim(findOption(layout, key).value_or("")), "LZO")) return;
    layout.properties[key] = "SNAPPY";
    layout.warn("hqlc cannot write LZO, so these files are compressed with Snappy");
  } else if (container != Container::Avro && asksForLzoOutput(*layout.settings)) {
    layout.warn("hqlc cannot write LZO, so these files are not compressed");
  }
}

}  // namespace

Destination makeDestination(std::string folder, FileLayout layout) {
  avoidLzo(layout);
  // An encoding may start each file with a byte order mark.
  const bool isPlainLines = containerOfInputFormat(layout.storage.inputFormat) == Container::Text &&
                            !layout.properties.contains("serialization.encoding");
  std::shared_ptr<const FileFormat> format = makeFileFormat(std::move(layout));
  const bool isJoinable = isPlainLines && format->fileExtension().empty();
  return {std::move(folder), std::move(format), isJoinable};
}

std::unique_ptr<TableWriter> makeTableWriter(Transaction& transaction, WriteOptions options) {
  return makeTableWriter(
      transaction.warehouse(),
      [&files = transaction.files()](const std::string& folder) { return files.stage(folder); },
      std::move(options));
}

std::unique_ptr<TableWriter> makeTableWriter(const Warehouse& warehouse, StagePath stage,
                                             WriteOptions options) {
  return std::make_unique<ParallelWriter>(warehouse, std::move(stage), std::move(options));
}

std::string dataFileName(size_t number) {
  constexpr size_t kDigits = 6;
  const std::string digits = std::to_string(number);
  return std::string(kDigits - std::min(kDigits, digits.size()), '0') + digits + "_0";
}

std::optional<size_t> numberOfDataFile(std::string_view name) {
  const std::vector<std::string_view> parts = split(name, '_');
  const std::optional<int64_t> number = parts.size() > 1 ? toInteger(parts[0]) : std::nullopt;
  return number >= 0 ? std::optional<size_t>(*number) : std::nullopt;
}

}  // namespace hqlc

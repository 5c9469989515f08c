#include "runtime/exec/sorter.h"

#include <algorithm>
#include <deque>

#include "runtime/exec/run_sorter.h"

namespace hqlc {
namespace {

constexpr size_t kRunBytes = size_t{12} << 20;
constexpr size_t kLargestTop = 100'000;

std::vector<Type> storedTypes(const SortSpec& spec) {
  std::vector<Type> types = {TypeKind::Binary};
  if (spec.partitionKeys) types.emplace_back(TypeKind::Int);
  types.insert(types.end(), spec.payload.begin(), spec.payload.end());
  return types;
}

}  // namespace

struct Sorter::Local {
  Local(const Sorter& sorter, SpillSpace& spill)
      : scatterer(sorter.layout_), unsorted(sorter.layout_, spill), runSorter(sorter) {}

  SortKeyWriter writer;

  std::vector<StringRef> keys;
  std::vector<uint32_t> partitionBytes;
  std::vector<uint32_t> selected;
  Batch batch;
  RowScatterer scatterer;
  RowStore unsorted;
  std::vector<RunSorter::Entry> entries;
  RunSorter runSorter;
  std::deque<Run> runs;
  /// Under a limit, rows with this key or a later one are not needed.
  std::optional<std::string> cutOff;
};

Sorter::Sorter(SortSpec spec, SpillSpace& spill)
    : spec_(std::move(spec)), layout_(storedTypes(spec_)), spill_(spill) {}

Sorter::~Sorter() = default;

void Sorter::consume(size_t worker, size_t /*morsel*/, const Batch& batch) {
  Local& local = locals_.of(worker, *this, spill_);
  local.keys.resize(batch.rows);
  local.partitionBytes.assign(batch.rows, 0);
  local.writer.start(batch.rows);
  for (const SortSpec::Key& key : spec_.keys)
    local.writer.measure(key.type, batch.columns[key.column]);
  local.writer.layOut();
  for (size_t index = 0; index < spec_.keys.size(); ++index) {
    const SortSpec::Key& key = spec_.keys[index];
    local.writer.add(key.type, batch.columns[key.column], key.order);
    if (index + 1 != spec_.partitionKeys) continue;
    for (uint32_t row = 0; row < batch.rows; ++row)
      local.partitionBytes[row] = local.writer.key(row).size();
  }

  local.selected.clear();
  for (uint32_t row = 0; row < batch.rows; ++row) {
    const std::string_view key = local.writer.key(row);
    if (local.cutOff && key >= *local.cutOff) continue;
    local.keys[row] = StringRef::fromPadded(key.data(), key.size());
    local.selected.push_back(row);
  }

  local.batch.columns = {{local.keys.data()}};
  if (spec_.partitionKeys) local.batch.columns.push_back({local.partitionBytes.data()});
  local.batch.columns.insert(local.batch.columns.end(), batch.columns.begin(), batch.columns.end());
  const Selection selected{local.selected.data(), static_cast<uint32_t>(local.selected.size())};
  local.scatterer.append(local.batch, selected,
                         [&](uint32_t) -> RowStore& { return local.unsorted; });
  for (uint32_t i = 0; i < selected.count; ++i)
    local.entries.push_back({0, local.scatterer.rows()[i]});

  const bool isTop = !spec_.partitionKeys && spec_.limit.value_or(UINT64_MAX) <= kLargestTop;
  if (isTop && local.entries.size() > 2 * *spec_.limit + kBatchRows / 2) keepTop(local);
  const size_t runBytes = std::min(kRunBytes, memory::limit() / 4 / workerCount());
  if (local.unsorted.bytes() > runBytes || spill_.isForced()) writeRun(local);
}

void Sorter::keepTop(Local& local) {
  local.runSorter.sort(local.entries);
  local.cutOff = keyOf(local.entries[*spec_.limit].row);
  local.entries.resize(*spec_.limit);
  RowStore kept(layout_, spill_);
  for (RunSorter::Entry& entry : local.entries) entry.row = kept.appendCopy(entry.row);
  local.unsorted = std::move(kept);
}

void Sorter::writeRun(Local& local) {
  if (local.entries.empty()) return;
  local.runSorter.sort(local.entries);
  Run& run = local.runs.emplace_back(RowStore(layout_, spill_, RowStore::kSmallPage));
  const char* previous = nullptr;
  uint64_t rowsOfPartition = 0;
  constexpr size_t kAhead = 8;
  for (size_t index = 0; index < local.entries.size(); ++index) {
    const char* row = local.entries[index].row;
    if (index + 2 * kAhead < local.entries.size()) {
      __builtin_prefetch(local.entries[index + 2 * kAhead].row);
      __builtin_prefetch(keyOf(local.entries[index + kAhead].row).data());
    }
    if (spec_.limit && previous != nullptr) {
      const size_t shared = sharedBytes(keyOf(previous), keyOf(row));
      if (spec_.partitionKeys && shared < partitionOf(row).size()) rowsOfPartition = 0;
      // A tie with the last row that is wanted stays, since it has the same rank.
      if (rowsOfPartition >= *spec_.limit && shared < keyOf(row).size()) continue;
    }
    ++rowsOfPartition;
    previous = row;
    run.rows.appendCopy(row);
    if (run.rows.pageCount() > run.pageStarts.size()) {
      const std::string_view key = keyOf(row);
      run.pageStarts.push_back(
          {std::string(key), (spec_.partitionKeys ? partitionOf(row) : key).size()});
    }
  }
  local.entries.clear();
  local.unsorted.clear();
  for (Run& each : local.runs) each.rows.relieve();
}

void Sorter::finish() {
  const std::vector<Local*> locals = locals_.all();
  parallelFor(locals.size(), [&](size_t, size_t index) { writeRun(*locals[index]); });
  for (Local* local : locals) {
    for (Run& run : local->runs) runs_.push_back(&run);
  }
  chooseSplitters();
}

void Sorter::chooseSplitters() {
  std::vector<std::string_view> starts;
  bool hasSpilled = false;
  for (const Run* run : runs_) {
    hasSpilled |= run->rows.hasSpilled();
    for (const auto& [key, bytes] : run->pageStarts) starts.emplace_back(key.data(), bytes);
  }
  std::sort(starts.begin(), starts.end());
  // A morsel shares a page of each run with its neighbour, which costs a read if it was spilled.
  const size_t pagesPerMorsel = std::max<size_t>(16, runs_.size() * (hasSpilled ? 2 : 1));
  for (size_t index = pagesPerMorsel; index < starts.size(); index += pagesPerMorsel) {
    if (splitters_.empty() || splitters_.back() != starts[index])
      splitters_.emplace_back(starts[index]);
  }
}

size_t Sorter::rowCount() const {
  size_t rows = 0;
  for (const Run* run : runs_) rows += run->rows.rowCount();
  return rows;
}

size_t Sorter::bytes() const {
  size_t total = 0;
  for (const Run* run : runs_) total += run->rows.bytes();
  return total;
}

}  // namespace hqlc

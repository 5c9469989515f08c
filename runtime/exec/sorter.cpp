#include "runtime/exec/sorter.h"

#include <algorithm>
#include <deque>

#include "runtime/exec/cut_off.h"
#include "runtime/exec/run_sorter.h"
#include "runtime/exec/sort_key_reader.h"

namespace hqlc {
namespace {

constexpr size_t kRunBytes = size_t{8} << 20;
constexpr size_t kLargestTop = 100'000;

std::vector<Type> storedTypes(const SortSpec& spec) {
  std::vector<Type> types = {TypeKind::Binary};
  if (spec.partitionKeys) types.emplace_back(TypeKind::Int);
  types.insert(types.end(), spec.payload.begin(), spec.payload.end());
  return types;
}

void tighten(CutOff& cutOff, const SortSpec::Key& first, const char* row) {
  SortKeyReader reader;
  const VectorBuffer value(first.type.width(), 1);
  reader.start({&row, 1});
  reader.read(first.type, first.order, value);
  cutOff.tighten(value.vector().at(0, value.width()));
}

}  // namespace

struct Sorter::Local {
  Local(const Sorter& sorter, SpillSpace& spill)
      : scatterer(sorter.layout_), unsorted(sorter.layout_, spill) {}

  SortKeyWriter writer;

  std::vector<StringRef> keys;
  std::vector<uint32_t> partitionBytes;
  std::vector<uint32_t> selected;
  Batch batch;
  RowScatterer scatterer;
  RowStore unsorted;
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

  keepRows(local, batch);

  const bool isTop = !spec_.partitionKeys && spec_.limit.value_or(UINT64_MAX) <= kLargestTop;
  if (isTop && local.runSorter.size() > 2 * *spec_.limit + kBatchRows / 2) keepTop(local);
  const size_t runBytes = std::min(kRunBytes, memory::limit() / 4 / workerCount());
  if (local.unsorted.bytes() > runBytes || spill_.isForced()) endRun(local, true);
}

void Sorter::keepRows(Local& local, const Batch& batch) {
  for (uint32_t row = 0; row < batch.rows; ++row) {
    const std::string_view key = local.writer.key(row);
    local.keys[row] = StringRef::fromPadded(key.data(), key.size());
  }
  Selection selected = Selection::all(batch.rows);
  if (local.cutOff) {
    local.selected.clear();
    for (const uint32_t row : selected) {
      if (local.writer.key(row) < *local.cutOff) local.selected.push_back(row);
    }
    selected = {local.selected.data(), static_cast<uint32_t>(local.selected.size())};
  }
  local.batch.columns = {{local.keys.data()}};
  if (spec_.partitionKeys) local.batch.columns.push_back({local.partitionBytes.data()});
  local.batch.columns.insert(local.batch.columns.end(), batch.columns.begin(), batch.columns.end());
  local.scatterer.append(local.batch, selected,
                         [&](uint32_t) -> RowStore& { return local.unsorted; });
  local.runSorter.add({local.scatterer.rows(), selected.count});
}

void Sorter::keepTop(Local& local) {
  const Block room = local.runSorter.takeSorted();
  char* const* rows = room.as<char*>();
  local.cutOff = sortKeyOf(rows[*spec_.limit]);
  if (spec_.cutOff != nullptr) tighten(*spec_.cutOff, spec_.keys[0], rows[*spec_.limit]);
  RowStore kept(layout_, spill_);
  for (const char* row : std::span(rows, *spec_.limit)) {
    char* copy = kept.appendCopy(row);
    local.runSorter.add({&copy, 1});
  }
  local.unsorted = std::move(kept);
}

void Sorter::endRun(Local& local, bool copies) {
  const size_t count = local.runSorter.size();
  if (count == 0) return;
  Run& run = local.runs.emplace_back(std::exchange(local.unsorted, {layout_, spill_}));
  run.orderRoom = local.runSorter.takeSorted();
  run.order = {run.orderRoom.as<const char*>(), count};
  run.cameInOrder = local.runSorter.wasSorted();
  if (spec_.limit) dropRowsPastLimit(run);
  if (copies || spill_.shouldSpill()) {
    copyIntoOrder(run);
  } else {
    for (size_t index = 0; index < run.order.size(); index += Run::kPageRows)
      run.pageStarts.push_back(pageStartAt(run.order[index]));
  }
  for (Run& each : local.runs) {
    if (each.order.empty()) each.rows.relieve();
  }
}

void Sorter::dropRowsPastLimit(Run& run) const {
  size_t kept = 1;
  uint64_t rowsOfPartition = 1;
  for (size_t index = 1; index < run.order.size(); ++index) {
    if (index + kRowsAhead < run.order.size()) __builtin_prefetch(run.order[index + kRowsAhead]);
    const char* row = run.order[index];
    const size_t shared = sharedBytes(sortKeyOf(run.order[kept - 1]), sortKeyOf(row));
    if (spec_.partitionKeys && shared < partitionOf(row).size()) rowsOfPartition = 0;
    // A tie with the last row that is wanted stays, since it has the same rank.
    if (rowsOfPartition >= *spec_.limit && shared < sortKeyOf(row).size()) continue;
    ++rowsOfPartition;
    run.order[kept++] = row;
  }
  run.order = run.order.first(kept);
}

void Sorter::copyIntoOrder(Run& run) const {
  Run copy{RowStore(layout_, spill_, RowStore::kSmallPage)};
  for (size_t index = 0; index < run.order.size(); ++index) {
    if (index + kRowsAhead < run.order.size()) {
      prefetch(run.order[index + kRowsAhead]);
      prefetchStrings(run.order[index + kRowsAhead / 2]);
    }
    const char* row = copy.rows.appendCopy(run.order[index]);
    if (copy.rows.pageCount() > copy.pageStarts.size()) copy.pageStarts.push_back(pageStartAt(row));
  }
  run = std::move(copy);
}

Sorter::Run::PageStart Sorter::pageStartAt(const char* row) const {
  const std::string_view key = sortKeyOf(row);
  return {std::string(key), (spec_.partitionKeys ? partitionOf(row) : key).size()};
}

void Sorter::finish() {
  const std::vector<Local*> locals = locals_.all();
  parallelFor(locals.size(), [&](size_t, size_t index) { endRun(*locals[index], false); });
  for (Local* local : locals) {
    for (Run& run : local->runs) runs_.push_back(&run);
  }
  chooseSplitters();
}

void Sorter::chooseSplitters() {
  std::vector<std::string_view> starts;
  for (const Run* run : runs_) {
    for (const auto& [key, bytes] : run->pageStarts) starts.emplace_back(key.data(), bytes);
  }
  std::sort(starts.begin(), starts.end());
  // A morsel shares a page of each run with its neighbour, which costs a search or a read.
  const size_t pagesPerMorsel = std::max<size_t>(16, runs_.size() * 2);
  for (size_t index = pagesPerMorsel; index < starts.size(); index += pagesPerMorsel) {
    if (splitters_.empty() || splitters_.back() != starts[index])
      splitters_.emplace_back(starts[index]);
  }
}

size_t Sorter::rowCount() const {
  size_t rows = 0;
  for (const Run* run : runs_)
    rows += run->order.empty() ? run->rows.rowCount() : run->order.size();
  return rows;
}

size_t Sorter::bytes() const {
  size_t total = 0;
  for (const Run* run : runs_) total += run->rows.bytes() + run->orderRoom.size();
  return total;
}

}  // namespace hqlc

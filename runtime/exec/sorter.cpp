#include "runtime/exec/sorter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <span>

namespace hqlc {
namespace {

constexpr size_t kRunBytes = size_t{12} << 20;
constexpr size_t kLargestTop = 100'000;

/// Eight bytes of a key as a number, with zeros past its end.
uint64_t wordAt(std::string_view key, size_t depth) {
  if (depth >= key.size()) return 0;
  uint64_t word = 0;
  std::memcpy(&word, key.data() + depth, 8);  // Keys lie in padded blocks.
  const size_t missing = 8 - std::min<size_t>(8, key.size() - depth);
  return __builtin_bswap64(word) >> 8 * missing << 8 * missing;
}

/// Compares keys that lie in padded blocks and are equal before `depth`.
int compareKeys(std::string_view a, std::string_view b, size_t depth) {
  const size_t at = sharedBytes(a, b, depth);
  // No key is a prefix of another.
  return at == a.size() ? 0 : static_cast<uint8_t>(a[at]) - static_cast<uint8_t>(b[at]);
}

/// A stable sort on eight bytes of the keys at a time, most significant first.
class RunSorter {
 public:
  explicit RunSorter(const Sorter& sorter) : sorter_(sorter) {}

  struct Entry {
    uint64_t word;
    const char* row;
  };

  void sort(std::span<Entry> entries) {
    const auto isLess = [&](const Entry& a, const Entry& b) {
      return compareKeys(sorter_.keyOf(a.row), sorter_.keyOf(b.row), 0) < 0;
    };
    if (std::is_sorted(entries.begin(), entries.end(), isLess)) return;
    spare_.reserve(entries.size_bytes());
    pending_ = {{entries, 0}};
    while (!pending_.empty()) {
      const auto [part, depth] = pending_.back();
      pending_.pop_back();
      if (part.size() <= kTinyPart) {
        sortByKey(part, depth);
        continue;
      }
      if (!loadWords(part, depth)) continue;
      sortByWord(part);
      for (size_t begin = 0, end = 0; begin < part.size(); begin = end) {
        while (++end < part.size() && part[end].word == part[begin].word) {
        }
        if (end - begin > 1) pending_.emplace_back(part.subspan(begin, end - begin), depth + 8);
      }
    }
  }

 private:
  static constexpr size_t kTinyPart = 4;

  void sortByKey(std::span<Entry> part, size_t depth) const {
    insertionSort(part, [&](const Entry& a, const Entry& b) {
      return compareKeys(sorter_.keyOf(a.row), sorter_.keyOf(b.row), depth) < 0;
    });
  }

  /// False if the keys, which are equal so far, have ended.
  bool loadWords(std::span<Entry> part, size_t depth) const {
    if (part.empty() || sorter_.keyOf(part[0].row).size() <= depth) return false;
    for (Entry& entry : part) entry.word = wordAt(sorter_.keyOf(entry.row), depth);
    return true;
  }

  void sortByWord(std::span<Entry> part) {
    constexpr size_t kFewEntries = 32;
    if (part.size() <= kFewEntries)
      return insertionSort(part, [](const Entry& a, const Entry& b) { return a.word < b.word; });
    uint64_t differing = 0;
    for (const Entry& entry : part) differing |= entry.word ^ part[0].word;
    if (differing == 0) return;
    const int shift = std::max(0, 56 - std::countl_zero(differing));
    std::array<uint32_t, 256> ends{};
    for (const Entry& entry : part) ++ends[entry.word >> shift & 255];
    uint32_t total = 0;
    for (uint32_t& end : ends) total += std::exchange(end, total);
    auto* spare = spare_.as<Entry>();
    for (const Entry& entry : part) spare[ends[entry.word >> shift & 255]++] = entry;
    std::copy_n(spare, part.size(), part.begin());
    uint32_t begin = 0;
    for (const uint32_t end : ends) {
      if (end - begin > 1) sortByWord(part.subspan(begin, end - begin));
      begin = end;
    }
  }

  static void insertionSort(std::span<Entry> part, const auto& isLess) {
    for (size_t next = 1; next < part.size(); ++next) {
      const Entry entry = part[next];
      size_t at = next;
      for (; at > 0 && isLess(entry, part[at - 1]); --at) part[at] = part[at - 1];
      part[at] = entry;
    }
  }

  const Sorter& sorter_;
  Block spare_;
  std::vector<std::pair<std::span<Entry>, size_t>> pending_;
};

class SortedRows : public BatchSource {
 public:
  explicit SortedRows(const Sorter& sorter) : sorter_(sorter) {}

  size_t morselCount() const override { return sorter_.morselCount(); }
  double rowCount() const override { return static_cast<double>(sorter_.rowCount()); }
  std::unique_ptr<Cursor> cursor() override { return std::make_unique<MergeCursor>(sorter_); }

 private:
  struct MergeCursor : Cursor {
    explicit MergeCursor(const Sorter& sorter)
        : reader(sorter),
          gatherer(sorter.layout(), sorter.payloadColumn(0),
                   sorter.layout().size() - sorter.payloadColumn(0)) {}

    void start(size_t morsel) override { reader.start(morsel); }
    const Batch* next() override {
      reader.release();
      rows.clear();
      while (rows.size() < kBatchRows) {
        const char* row = reader.next();
        if (row == nullptr) break;
        rows.push_back(row);
      }
      return rows.empty() ? nullptr : &gatherer.gather(rows.data(), rows.size());
    }

    Sorter::Reader reader;
    RowGatherer gatherer;
    std::vector<const char*> rows;
  };

  const Sorter& sorter_;
};

std::vector<Type> storedTypes(const SortSpec& spec) {
  std::vector<Type> types = {TypeKind::Binary};
  if (spec.partitionKeys) types.emplace_back(TypeKind::Int);
  types.insert(types.end(), spec.payload.begin(), spec.payload.end());
  return types;
}

}  // namespace

struct Sorter::Run {
  struct PageStart {
    std::string key;
    size_t partitionBytes;
  };

  RowStore rows;
  std::vector<PageStart> pageStarts;
};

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

std::unique_ptr<BatchSource> Sorter::source() const { return std::make_unique<SortedRows>(*this); }

struct Sorter::Reader::Position {
  /// The key's first word after the part that the whole morsel shares; all ones at the end.
  uint64_t word = 0;
  const char* row = nullptr;
  const char* pageEnd = nullptr;
  const Run* run = nullptr;
  size_t nextPage = 0;
  Block copy;
};

Sorter::Reader::Reader(const Sorter& sorter) : sorter_(sorter) {}

Sorter::Reader::~Reader() = default;

/// Leaves the row null at the end of the morsel.
void Sorter::Reader::turnPage(Position& position) {
  const Run& run = *position.run;
  if (position.copy.data() != nullptr) passed_.push_back(std::move(position.copy));
  position.row = position.pageEnd = nullptr;
  if (position.nextPage == run.pageStarts.size()) return;
  if (end_ != nullptr && run.pageStarts[position.nextPage].key >= *end_) return;
  PinnedPage page = run.rows.pin(position.nextPage++);
  const size_t width = sorter_.layout_.width();
  while (end_ != nullptr && sorter_.keyOf(page.rows + (page.count - 1) * width) >= *end_)
    --page.count;
  position.row = page.rows;
  position.pageEnd = page.rows + page.count * width;
  position.copy = std::move(page.copy);
}

void Sorter::Reader::advance(Position& position) {
  position.row += sorter_.layout_.width();
  if (position.row == position.pageEnd) turnPage(position);
}

void Sorter::Reader::loadWord(Position& position) const {
  if (position.row == nullptr) {
    position.word = UINT64_MAX;
    return;
  }
  const std::string_view key = sorter_.keyOf(position.row);
  position.word = wordAt(key, shared_);
  // There are too many runs for the processor to follow, and their strings run backwards.
  __builtin_prefetch(position.row + 256);
  __builtin_prefetch(key.data() - 192);
}

bool Sorter::Reader::isBefore(uint32_t first, uint32_t second) const {
  const Position& a = positions_[first];
  const Position& b = positions_[second];
  if (a.word != b.word) return a.word < b.word;
  if (a.row == nullptr || b.row == nullptr) return a.row != nullptr;
  const int order = compareKeys(sorter_.keyOf(a.row), sorter_.keyOf(b.row), shared_ + 8);
  return order != 0 ? order < 0 : first < second;
}

void Sorter::Reader::start(size_t morsel) {
  const std::vector<std::string>& splitters = sorter_.splitters_;
  const std::string_view begin = morsel == 0 ? std::string_view() : splitters[morsel - 1];
  end_ = morsel < splitters.size() ? &splitters[morsel] : nullptr;
  shared_ = end_ == nullptr
                ? 0
                : std::mismatch(begin.begin(), begin.end(), end_->begin(), end_->end()).first -
                      begin.begin();
  positions_.clear();
  for (const Run* run : sorter_.runs_) {
    const auto& starts = run->pageStarts;
    const auto later =
        std::partition_point(starts.begin() + 1, starts.end(),
                             [&](const Run::PageStart& page) { return page.key < begin; });
    Position position{.run = run, .nextPage = static_cast<size_t>(later - starts.begin() - 1)};
    turnPage(position);
    while (position.row != nullptr && sorter_.keyOf(position.row) < begin) advance(position);
    loadWord(position);
    if (position.row != nullptr) positions_.push_back(std::move(position));
    passed_.clear();
  }
  losers_.resize(positions_.size());
  winner_ = positions_.empty() ? 0 : playMatches(1);
  winnerWasGiven_ = false;
}

uint32_t Sorter::Reader::playMatches(size_t node) {
  if (node >= positions_.size()) return node - positions_.size();
  const uint32_t left = playMatches(2 * node);
  const uint32_t right = playMatches(2 * node + 1);
  const bool leftWins = isBefore(left, right);
  losers_[node] = leftWins ? right : left;
  return leftWins ? left : right;
}

const char* Sorter::Reader::next() {
  if (winnerWasGiven_) {
    uint32_t winner = winner_;
    advance(positions_[winner]);
    if (positions_.size() > 1) loadWord(positions_[winner]);
    for (size_t node = (winner + positions_.size()) / 2; node != 0; node /= 2) {
      const uint32_t rival = losers_[node];
      const uint32_t swap = (winner ^ rival) & -static_cast<uint32_t>(isBefore(rival, winner));
      losers_[node] = rival ^ swap;
      winner ^= swap;
    }
    winner_ = winner;
  }
  const char* row = positions_.empty() ? nullptr : positions_[winner_].row;
  winnerWasGiven_ = row != nullptr;
  return row;
}

void Sorter::Reader::release() { passed_.clear(); }

}  // namespace hqlc

#include "runtime/exec/partition_sorter.h"

#include <numeric>

namespace hqlc {

PartitionSorter::PartitionSorter(const RowLayout& layout, const SortSpec& spec)
    : layout_(layout), spec_(spec) {
  for (const SortSpec::Key& key : spec.keys) gatherers_.emplace_back(layout, key.column, 1);
}

void PartitionSorter::writeKeys(std::span<const char* const> rows, size_t first, size_t end) {
  std::vector<Vector> columns;
  writer_.start(rows.size());
  for (size_t key = first; key < end; ++key) {
    columns.push_back(gatherers_[key].gather(rows.data(), rows.size()).columns[0]);
    writer_.measure(spec_.keys[key].type, columns.back());
  }
  writer_.layOut();
  for (size_t key = first; key < end; ++key)
    writer_.add(spec_.keys[key].type, columns[key - first], spec_.keys[key].order);
}

void PartitionSorter::add(std::span<const char* const> rows) {
  checkCancelled();
  const auto keyOf = [&](uint32_t row) {
    const std::string_view key = writer_.key(row);
    return StringRef::fromPadded(key.data(), key.size());
  };
  writeKeys(rows, 0, *spec_.partitionKeys);
  std::vector<StringRef> partitionKeys(rows.size());
  for (uint32_t row = 0; row < rows.size(); ++row) partitionKeys[row] = keyOf(row);
  partitions_.encode(partitionKeys.data(), rows.size(), partitionNumbers_.as<uint32_t>() + count_);

  writeKeys(rows, *spec_.partitionKeys, spec_.keys.size());
  KeyedRow* keyed = keyedRows_.as<KeyedRow>() + count_;
  for (uint32_t row = 0; row < rows.size(); ++row) {
    keyed[row] = {keyOf(row), rows[row]};
    if (!keyed[row].orderKey.isInline())
      keyed[row].orderKey.relocate(longKeys_.copy(writer_.key(row)).data());
  }
  count_ += rows.size();
}

void PartitionSorter::hold(std::span<const RunSorter::Entry> partition) {
  const auto** rows = rows_.as<const char*>() + held_;
  Change* changes = changes_.as<Change>() + held_;
  const uint64_t limit = spec_.limit.value_or(UINT64_MAX);
  size_t count = 0;
  for (const KeyedRow* previous = nullptr; count < partition.size(); ++count) {
    const auto* keyed = reinterpret_cast<const KeyedRow*>(partition[count].row);
    changes[count] = previous == nullptr                     ? Change::Partition
                     : previous->orderKey == keyed->orderKey ? Change::None
                                                             : Change::Peers;
    // A tie with the last row that is wanted stays, since it has the same rank.
    if (count >= limit && changes[count] == Change::Peers) break;
    rows[count] = keyed->row;
    previous = keyed;
  }
  held_ += count;
}

WindowStretch PartitionSorter::sort(const std::vector<RowStore*>& stores) {
  using Entry = RunSorter::Entry;
  size_t total = 0;
  for (const RowStore* store : stores) total += store->rowCount();
  keyedRows_.reserve(total * sizeof(KeyedRow));
  partitionNumbers_.reserve(total * sizeof(uint32_t));
  entries_.reserve(total * sizeof(Entry));
  rows_.reserve(total * sizeof(char*));
  changes_.reserve(total);
  partitions_.clear();
  longKeys_.reset();
  count_ = held_ = 0;

  const std::span<const char*> rows(rows_.as<const char*>(), total);
  auto next = rows.begin();
  for (RowStore* store : stores) {
    store->load();
    for (size_t index = 0; index < store->pageCount(); ++index) {
      const PinnedPage page = store->pin(index);
      for (size_t row = 0; row < page.count; ++row) *next++ = page.rows + row * layout_.width();
    }
  }
  // Few enough at a time that they stay in the nearest cache from one key to the next.
  constexpr size_t kRowsAtOnce = 512;
  while (count_ < total) add(rows.subspan(count_, std::min(kRowsAtOnce, total - count_)));

  const uint32_t* numbers = partitionNumbers_.as<uint32_t>();
  std::vector<uint32_t> ends(partitions_.entries().size());
  for (size_t row = 0; row < total; ++row) ++ends[numbers[row]];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  Entry* entries = entries_.as<Entry>();
  for (size_t row = 0; row < total; ++row) {
    entries[ends[numbers[row]]++] =
        RunSorter::entryOf(reinterpret_cast<const char*>(keyedRows_.as<KeyedRow>() + row));
  }
  uint32_t begin = 0;
  for (const uint32_t end : ends) {
    const std::span partition(entries + begin, entries + end);
    runSorter_.sort(partition);
    hold(partition);
    begin = end;
  }
  return {rows.first(held_), {changes_.as<Change>(), held_}};
}

}  // namespace hqlc

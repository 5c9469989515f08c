#include "runtime/exec/join_table.h"

#include <algorithm>
#include <atomic>

#include "runtime/rows/row_collector.h"

namespace hqlc {
namespace {

constexpr uint64_t kAddressMask = (uint64_t{1} << JoinTable::kAddressBits) - 1;
constexpr size_t kRowsWorthSharing = 100'000;

/// Puts the row at the head of an entry's chain, and tells whether the chain was empty.
bool push(uint64_t& entry, char* row, uint64_t tag, bool isShared) {
  const std::atomic_ref head(entry);
  uint64_t old = head.load(std::memory_order_relaxed);
  const auto linked = [&] { return reinterpret_cast<uint64_t>(row) | (old & ~kAddressMask) | tag; };
  if (isShared) {
    while (!head.compare_exchange_weak(old, linked(), std::memory_order_relaxed)) {
    }
  } else {
    entry = linked();
  }
  *reinterpret_cast<uint64_t*>(row) = old & kAddressMask;
  return old == 0;
}

/// Walks chains side by side, so that their cache misses overlap.
void fetchChains(std::vector<uint64_t> links, size_t width) {
  constexpr int kMostSteps = 32;
  for (int step = 0; step < kMostSteps && !links.empty(); ++step) {
    std::erase_if(links, [](uint64_t link) { return (link & kAddressMask) == 0; });
    for (uint64_t& link : links) {
      const auto* row = reinterpret_cast<const char*>(link & kAddressMask);
      __builtin_prefetch(row + width - 1);
      link = *reinterpret_cast<const volatile uint64_t*>(row);
    }
  }
}

class RowAddresses : public BatchSource {
 public:
  RowAddresses(const std::vector<KeySet::Page>& pages, size_t width)
      : pages_(pages), width_(width) {}

  size_t morselCount() const override { return pages_.size(); }
  double rowCount() const override {
    double rows = 0;
    for (const KeySet::Page& page : pages_) rows += page.count;
    return rows;
  }
  std::unique_ptr<Cursor> cursor() override { return std::make_unique<PageCursor>(*this); }

 private:
  struct PageCursor : Cursor {
    explicit PageCursor(const RowAddresses& source) : source(source) {}

    void start(size_t morsel) override { rest = source.pages_[morsel]; }
    const Batch* next() override {
      addresses.resize(std::min(kBatchRows, rest.count));
      for (char*& address : addresses)
        address = std::exchange(rest.rows, rest.rows + source.width_);
      rest.count -= addresses.size();
      batch = {{{addresses.data()}}, static_cast<uint32_t>(addresses.size())};
      return addresses.empty() ? nullptr : &batch;
    }

    const RowAddresses& source;
    KeySet::Page rest{};
    std::vector<char*> addresses;
    Batch batch;
  };

  const std::vector<KeySet::Page>& pages_;
  size_t width_;
};

}  // namespace

template <typename EntryOf, typename Link>
void JoinTable::linkRows(size_t entries, const EntryOf& entryOf, const Link& link) {
  entries_ = entries;
  directory_ = Block(entries * 8);
  auto* directory = directory_.as<uint64_t>();
  std::fill_n(directory, entries, 0);
  const size_t workers = rows_ >= kRowsWorthSharing ? workerCount() : 1;
  std::atomic<size_t> used = 0;
  // Backwards, so that a small table's chains give its rows in file order.
  parallelFor(
      pages_.size(),
      [&](size_t, size_t index) {
        const KeySet::Page& page = pages_[pages_.size() - 1 - index];
        // An atomic exchange waits for its cache miss alone; these overlap.
        if (workers > 1) {
          forEachKeyIn(page, layout_, 0, [&](char*, int64_t word) {
            __builtin_prefetch(directory + entryOf(word), 1);
          });
        }
        size_t started = 0;
        forEachKeyIn(page, layout_, 0, [&](char* row, int64_t word) {
          started += link(directory[entryOf(word)], row, word, workers > 1);
        });
        used += started;
      },
      workers);
  usedEntries_ = used;
}

JoinTable::JoinTable(const RowLayout& layout, std::vector<KeySet::Page> pages, bool isHashed,
                     Question question)
    : layout_(layout), pages_(std::move(pages)) {
  for (const KeySet::Page& page : pages_) rows_ += page.count;
  if (!isHashed) words_.emplace(layout, 0, pages_);
  if (!isDense()) {
    const size_t entries = std::bit_ceil(rows_ + rows_ / 4 + 64);
    linkRows(
        entries, [mask = entries - 1](int64_t word) { return hashWord(word) & mask; },
        [](uint64_t& entry, char* row, int64_t word, bool isShared) {
          return push(entry, row, tagOf(hashWord(word)), isShared);
        });
  } else if (question == Question::Rows || (question == Question::RowCount && !isUnique())) {
    linkRows(
        words_->distinctKeys(), [&](int64_t word) { return words_->rankOf(word); },
        [isUnique = isUnique()](uint64_t& entry, char* row, int64_t, bool isShared) {
          return push(entry, row, 0, isShared && !isUnique);
        });
  } else {
    usedEntries_ = rows_;
  }
}

bool JoinTable::outgrowsCache() const {
  constexpr size_t kCacheBytes = size_t{2} << 20;
  return directory_.size() != 0 && directory_.size() + rows_ * layout_.width() > kCacheBytes;
}

void JoinTable::gatherChains(double matches) {
  const size_t width = layout_.width();
  const bool hasRoom = memory::used() + rows_ * width < memory::limit() / 2;
  if (!outgrowsCache() || !hasRoom || rows_ < 3 * usedEntries_ ||
      matches < 2 * static_cast<double>(rows_))
    return;
  constexpr size_t kEntriesAtOnce = 256;
  gathered_.resize(workerCount());
  parallelFor((entries_ + kEntriesAtOnce - 1) / kEntriesAtOnce, [&](size_t worker, size_t index) {
    std::span entries =
        std::span(directory_.as<uint64_t>(), entries_).subspan(index * kEntriesAtOnce);
    entries = entries.first(std::min(entries.size(), kEntriesAtOnce));
    fetchChains({entries.begin(), entries.end()}, width);
    for (uint64_t& entry : entries) {
      for (uint64_t* link = &entry; (*link & kAddressMask) != 0;) {
        char* copy = gathered_[worker].allocate(width);
        copyBytes(copy, reinterpret_cast<const char*>(*link & kAddressMask), width);
        *link = (*link & ~kAddressMask) | reinterpret_cast<uint64_t>(copy);
        link = reinterpret_cast<uint64_t*>(copy);
      }
    }
  });
}

void JoinTable::lookUp(Vector words, uint32_t count, const char** chains) const {
  const uint64_t* entries = directory();
  static constexpr uint64_t kNoEntry = 0;
  const bool narrow = layout_.type(0).width() == 4;
  const auto wordAt = [&](uint32_t i) -> int64_t {
    return narrow ? words.as<int32_t>()[i] : words.as<int64_t>()[i];
  };
  const auto prefetchRow = [&, last = layout_.width() - 1](const char* row) {
    if (row == nullptr) row = reinterpret_cast<const char*>(entries);
    __builtin_prefetch(row);
    __builtin_prefetch(row + last);
  };
  // Two passes without branches on loaded data, so that many cache misses overlap.
  auto** places = reinterpret_cast<const uint64_t**>(chains);
  if (isDense()) {
    const KeySet& set = *words_;
    const uint64_t outside = static_cast<uint64_t>(set.maximum() - set.minimum()) + 1;
    for (uint32_t i = 0; i < count; ++i) {
      const uint64_t position = std::min<uint64_t>(wordAt(i) - set.minimum(), outside);
      const bool present =
          (set.cells()[position / 32].present >> position % 32 & ~words.nulls[i] & 1) != 0;
      const uint64_t* entry = entries + set.rankOf(set.minimum() + static_cast<int64_t>(position));
      places[i] = present ? entry : &kNoEntry;
      __builtin_prefetch(places[i]);
    }
    for (uint32_t i = 0; i < count; ++i) {
      const auto* row = reinterpret_cast<const char*>(*places[i]);
      std::memcpy(&chains[i], &row, sizeof row);
      prefetchRow(row);
    }
    return;
  }
  for (uint32_t i = 0; i < count; ++i) __builtin_prefetch(entries + (hashWord(wordAt(i)) & mask()));
  for (uint32_t i = 0; i < count; ++i) {
    const uint64_t hash = hashWord(wordAt(i));
    const uint64_t entry = entries[hash & mask()];
    const bool mayMatch = ((entry & tagOf(hash)) != 0) & (words.nulls[i] == 0);
    chains[i] = reinterpret_cast<const char*>(entry & (mayMatch ? kAddressMask : 0));
    prefetchRow(chains[i]);
  }
}

std::unique_ptr<BatchSource> rowAddresses(const std::vector<KeySet::Page>& pages, size_t rowWidth) {
  return std::make_unique<RowAddresses>(pages, rowWidth);
}

}  // namespace hqlc

// Merging the runs of a finished sorter.
#include <algorithm>

#include "runtime/exec/sort_key_reader.h"
#include "runtime/exec/sorter.h"

namespace hqlc {
namespace {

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
                   sorter.layout().size() - sorter.payloadColumn(0)),
          keys(sorter.spec().keys) {
      while (!keys.empty() && !keys.back().isRestored) keys = keys.first(keys.size() - 1);
      for (const SortSpec::Key& key : keys) restored.emplace_back(key.type.width());
    }

    void start(size_t morsel) override { reader.start(morsel); }
    const Batch* next() override {
      reader.release();
      rows.clear();
      while (rows.size() < kBatchRows) {
        const char* row = reader.next();
        if (row == nullptr) break;
        rows.push_back(row);
      }
      if (rows.empty()) return nullptr;
      Batch& batch = gatherer.gather(rows.data(), rows.size());
      if (!keys.empty()) keyReader.start(rows);
      for (size_t index = 0; index < keys.size(); ++index) {
        keyReader.read(keys[index].type, keys[index].order, restored[index]);
        if (keys[index].isRestored) batch.columns.push_back(restored[index].vector());
      }
      return &batch;
    }

    Sorter::Reader reader;
    RowGatherer gatherer;
    /// Up to the last that is restored.
    std::span<const SortSpec::Key> keys;
    SortKeyReader keyReader;
    std::vector<VectorBuffer> restored;
    std::vector<const char*> rows;
  };

  const Sorter& sorter_;
};

}  // namespace

std::unique_ptr<BatchSource> Sorter::source() const { return std::make_unique<SortedRows>(*this); }

struct Sorter::Reader::Position {
  /// The current row and those after it: all in the morsel, or those of one page. Empty at the end.
  std::span<const char* const> rows;
  const Run* run = nullptr;
  size_t nextPage = 0;
  std::vector<const char*> pageRows;
  Block copy;
};

Sorter::Reader::Reader(const Sorter& sorter) : sorter_(sorter) {}

Sorter::Reader::~Reader() = default;

/// Leaves no rows at the end of the morsel.
void Sorter::Reader::turnPage(Position& position) {
  const Run& run = *position.run;
  passedBytes_ += position.copy.size();
  if (position.copy.data() != nullptr) passed_.push_back(std::move(position.copy));
  if (position.nextPage == run.pageStarts.size()) return;
  if (end_ != nullptr && run.pageStarts[position.nextPage].key >= *end_) return;
  PinnedPage page = run.rows.pin(position.nextPage++);
  position.pageRows.clear();
  for (size_t index = 0; index < page.count; ++index)
    position.pageRows.push_back(page.rows + index * sorter_.layout_.width());
  while (end_ != nullptr && sortKeyOf(position.pageRows.back()) >= *end_)
    position.pageRows.pop_back();
  position.rows = position.pageRows;
  position.copy = std::move(page.copy);
}

[[gnu::always_inline]] inline void Sorter::Reader::advance(Position& position) {
  position.rows = position.rows.subspan(1);
  if (position.rows.size() > kRowsAhead / 2 && !position.run->cameInOrder) {
    sorter_.prefetch(position.rows[kRowsAhead / 2]);
    sorter_.prefetchStrings(position.rows[kRowsAhead / 4]);
  } else if (position.rows.empty()) {
    turnPage(position);
  }
}

[[gnu::always_inline]] inline Sorter::Reader::Word Sorter::Reader::wordOf(
    const Position& position) const {
  if (position.rows.empty()) return ~Word{0};
  const std::string_view key = sortKeyOf(position.rows[0]);
  return Word{wordAt(key, shared_)} << 64 | wordAt(key, shared_ + 8);
}

bool Sorter::Reader::isBefore(uint32_t first, uint32_t second) const {
  if (words_[first] != words_[second]) return words_[first] < words_[second];
  const Position& a = positions_[first];
  const Position& b = positions_[second];
  if (a.rows.empty() || b.rows.empty()) return !a.rows.empty();
  const int order = compareKeys(sortKeyOf(a.rows[0]), sortKeyOf(b.rows[0]), shared_ + sizeof(Word));
  return order != 0 ? order < 0 : first < second;
}

Sorter::Reader::Position Sorter::Reader::positionIn(size_t index, std::string_view begin) {
  const Run& run = *sorter_.runs_[index];
  const auto pageOf = [&](std::string_view key) -> size_t {
    const auto second = run.pageStarts.begin() + 1;
    return std::partition_point(second, run.pageStarts.end(),
                                [&](const Run::PageStart& page) { return page.key < key; }) -
           second;
  };
  if (run.order.empty()) {
    Position position{.run = &run, .nextPage = pageOf(begin)};
    turnPage(position);
    while (!position.rows.empty() && sortKeyOf(position.rows[0]) < begin) advance(position);
    return position;
  }
  const auto firstFrom = [&](std::string_view key) {
    const std::span rest = run.order.subspan(pageOf(key) * Run::kPageRows);
    return std::partition_point(rest.data(), rest.data() + std::min(rest.size(), Run::kPageRows),
                                [&](const char* row) { return sortKeyOf(row) < key; });
  };
  return {.rows = {firstFrom(begin),
                   end_ != nullptr ? firstFrom(*end_) : run.order.data() + run.order.size()},
          .run = &run,
          .nextPage = run.pageStarts.size()};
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
  words_.clear();
  for (size_t run = 0; run < sorter_.runs_.size(); ++run) {
    Position position = positionIn(run, begin);
    if (!position.rows.empty())
      words_.push_back(wordOf(positions_.emplace_back(std::move(position))));
    release();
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
  if (winnerWasGiven_ && positions_.size() == 1) {
    advance(positions_[0]);
  } else if (winnerWasGiven_) {
    uint32_t winner = winner_;
    advance(positions_[winner]);
    Word word = words_[winner] = wordOf(positions_[winner]);
    for (size_t node = (winner + positions_.size()) / 2; node != 0; node /= 2) {
      const uint32_t rival = losers_[node];
      const Word rivalWord = words_[rival];
      int64_t loses = -int64_t{rivalWord < word};
      if (rivalWord == word) [[unlikely]]
        loses = -int64_t{isBefore(rival, winner)};
      // Hides that it is all ones or zeros, or the compiler would branch on it.
      asm("" : "+r"(loses));
      const uint32_t swap = (winner ^ rival) & loses;
      losers_[node] = rival ^ swap;
      winner ^= swap;
      word ^= (word ^ rivalWord) & loses;
    }
    winner_ = winner;
  }
  winnerWasGiven_ = !positions_.empty() && !positions_[winner_].rows.empty();
  return winnerWasGiven_ ? positions_[winner_].rows[0] : nullptr;
}

void Sorter::Reader::release() {
  passed_.clear();
  passedBytes_ = 0;
}

}  // namespace hqlc

#include "driver/ordered_output.h"

#include <algorithm>

namespace hqlc {
namespace {

constexpr size_t kWriteBytes = size_t{128} << 10;

/// What one worker, and all the ended morsels together, may hold before their turn.
size_t heldBytes() { return std::min(size_t{16} << 20, memory::limit() / 32); }

}  // namespace

OrderedOutput::OrderedOutput(std::string header, BatchFormat format, Write write)
    : header_(std::move(header)), format_(std::move(format)), write_(std::move(write)) {}

void OrderedOutput::begin(size_t workers, bool sorted) {
  workers_.resize(workers);
  write_(header_);
}

void OrderedOutput::consume(size_t worker, size_t morsel, const Batch& batch) {
  std::string& text = workers_[worker].text;
  workers_[worker].rows += batch.rows;
  format_(text, batch);
  if (text.size() < kWriteBytes) return;

  std::unique_lock lock(mutex_);
  if (turn_ != morsel && text.size() < heldBytes()) return;
  const bool hasTurn = waitForTurn(morsel, lock);
  lock.unlock();
  if (hasTurn) write_(text);
  text.clear();
}

void OrderedOutput::endMorsel(size_t worker, size_t morsel) {
  std::string& text = workers_[worker].text;
  std::unique_lock lock(mutex_);
  if (turn_ != morsel && waitingBytes_ + text.size() <= heldBytes()) {
    waitingBytes_ += text.size();
    waiting_[morsel].swap(text);
    return;
  }
  if (!waitForTurn(morsel, lock)) return;
  while (true) {
    lock.unlock();
    write_(text);
    text.clear();
    lock.lock();
    auto next = waiting_.extract(++morsel);
    if (next.empty()) break;
    waitingBytes_ -= next.mapped().size();
    text.swap(next.mapped());
  }
  turn_ = morsel;
  turnChanged_.notify_all();
}

void OrderedOutput::abandon() {
  const std::lock_guard lock(mutex_);
  abandoned_ = true;
  turnChanged_.notify_all();
}

bool OrderedOutput::waitForTurn(size_t morsel, std::unique_lock<std::mutex>& lock) {
  turnChanged_.wait(lock, [&] { return abandoned_ || turn_ == morsel; });
  return !abandoned_;
}

uint64_t OrderedOutput::rowCount() const {
  uint64_t rows = 0;
  for (const Worker& worker : workers_) rows += worker.rows;
  return rows;
}

}  // namespace hqlc

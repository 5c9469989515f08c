#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "runtime/batch.h"

namespace hqlc {

/// Appends the text of a batch's rows. Workers call it at the same time.
using BatchFormat = std::function<void(std::string& out, const Batch& batch)>;

/// Turns rows into text on every worker, and writes the text in the order of the morsels. A worker
/// that gets too far ahead waits, so a slow reader bounds the memory used.
class OrderedOutput : public BatchSink {
 public:
  using Write = std::function<void(std::string_view text)>;

  OrderedOutput(std::string header, BatchFormat format, Write write);

  void begin(size_t workers, bool sorted) override;
  void consume(size_t worker, size_t morsel, const Batch& batch) override;
  void endMorsel(size_t worker, size_t morsel) override;
  void abandon() override;
  uint64_t rowCount() const;

 private:
  struct alignas(64) Worker {
    std::string text;
    uint64_t rows = 0;
  };

  /// False if the statement failed meanwhile.
  bool waitForTurn(size_t morsel, std::unique_lock<std::mutex>& lock);

  std::string header_;
  BatchFormat format_;
  Write write_;
  std::vector<Worker> workers_;

  std::mutex mutex_;
  std::condition_variable turnChanged_;
  /// Only this morsel's worker writes.
  size_t turn_ = 0;
  bool abandoned_ = false;
  /// The text of morsels that ended before their turn.
  std::map<size_t, std::string> waiting_;
  size_t waitingBytes_ = 0;
};

}  // namespace hqlc

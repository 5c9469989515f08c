#pragma once

#include <memory>
#include <string>

#include "driver/client.h"
#include "runtime/rows/spill_space.h"

namespace hqlc::server {

namespace hs2 {
class RowSet;
}

/// Holds a result until its client has fetched it, beyond a small size in a file. The statement
/// thus ends at its own pace, and a client that stops fetching holds no lock and little memory.
/// All rows are added before any is fetched.
class ResultSpool {
 public:
  explicit ResultSpool(ResultSchema schema) : schema_(std::move(schema)) {}

  const ResultSchema& schema() const { return schema_; }

  /// Appends rows in the form that `add` takes. Workers may call it at the same time.
  void encode(std::string& out, const Batch& batch) const;
  /// The same for one cell.
  void encode(std::string& out, size_t column, const Datum& cell) const;
  void add(std::string_view rows);

  /// Gives fewer rows than asked for where they are wide, but none only at the end.
  void fetch(int64_t maxRows, hs2::RowSet& rows);
  bool hasMoreRows() const { return position_ < spooledBytes_ + tail_.size(); }
  void rewind();

 private:
  void flush();
  std::string_view take(size_t bytes);
  template <typename T>
  T takeNumber();
  template <typename Column>
  void takeCell(Column& column);

  ResultSchema schema_;
  std::unique_ptr<ScratchFile> file_;
  uint64_t spooledBytes_ = 0;
  /// What follows the file's bytes.
  std::string tail_;

  uint64_t position_ = 0;
  int64_t rowsFetched_ = 0;
  /// The file's bytes from `windowStart_` on.
  std::string window_;
  uint64_t windowStart_ = 0;
};

}  // namespace hqlc::server

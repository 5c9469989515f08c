#pragma once

#include <vector>

#include "common/memory.h"
#include "common/type.h"
#include "common/values/datum.h"

namespace hqlc {

constexpr uint32_t kBatchRows = 2048;

/// Null flags for a vector that has no NULL.
extern const uint8_t kNoNulls[kBatchRows + Block::kPadding];

/// One column of a batch, in its physical form. It owns nothing. Generated code relies on this
/// layout.
struct Vector {
  /// The cell of a NULL may hold anything.
  const void* data = nullptr;
  /// A byte for each row, 1 for NULL.
  const uint8_t* nulls = kNoNulls;

  template <typename T>
  const T* as() const {
    return static_cast<const T*>(data);
  }
  Datum at(uint32_t row, size_t width) const {
    return nulls[row] != 0 ? Datum() : Datum::load(as<char>() + row * width, width);
  }
};

/// Up to kBatchRows rows. It and its strings are valid until whoever made it is called again.
struct Batch {
  std::vector<Vector> columns;
  uint32_t rows = 0;
};

/// Rows of a batch, in ascending order.
struct Selection {
  const uint32_t* rows = nullptr;
  uint32_t count = 0;

  static Selection all(uint32_t count);
  /// Whether these are the rows 0 to count - 1.
  bool isPrefix() const { return count == 0 || rows[count - 1] == count - 1; }
  const uint32_t* begin() const { return rows; }
  const uint32_t* end() const { return rows + count; }
};

/// Room for one vector. The null flags start as zeros.
class VectorBuffer {
 public:
  explicit VectorBuffer(size_t width, uint32_t rows = kBatchRows);

  template <typename T>
  T* data() const {
    return block_.as<T>();
  }
  uint8_t* nulls() const { return nulls_; }
  size_t width() const { return width_; }
  Vector vector() const { return {block_.data(), nulls_}; }
  /// Does not copy a string's bytes.
  void set(uint32_t row, const Datum& datum) const {
    nulls_[row] = datum.isNull;
    datum.store(block_.data() + row * width_, width_);
  }

 private:
  Block block_;
  uint8_t* nulls_;
  size_t width_;
};

/// Takes the rows of a plan from several workers at once. A morsel is a run of rows that one worker
/// handles; morsels are numbered from 0, started in that order, and each is ended exactly once,
/// unless the statement fails, when `abandon` is called instead.
class BatchSink {
 public:
  virtual ~BatchSink() = default;

  /// `sorted` says that the user asked for this order: morsel by morsel, row by row.
  virtual void begin(size_t workers, bool sorted) {}
  virtual void consume(size_t worker, size_t morsel, const Batch& batch) = 0;
  /// May wait for earlier morsels to end.
  virtual void endMorsel(size_t worker, size_t morsel) {}
  /// A worker has failed, so none may go on waiting.
  virtual void abandon() {}
  virtual void finish() {}
};

/// Gives rows to several workers at once.
class BatchSource {
 public:
  class Cursor {
   public:
    virtual ~Cursor() = default;
    virtual void start(size_t morsel) = 0;
    /// Null at the end of the morsel; never an empty batch.
    virtual const Batch* next() = 0;
  };

  virtual ~BatchSource() = default;
  virtual size_t morselCount() const = 0;
  /// Exact or estimated; it decides how many workers and which compile tier are worth it.
  virtual double rowCount() const = 0;
  /// One for each worker.
  virtual std::unique_ptr<Cursor> cursor() = 0;
};

}  // namespace hqlc

#pragma once

#include "common/window_spec.h"
#include "runtime/batch.h"

namespace hqlc {

/// Writes values as bytes that sort as the values do. No key is a prefix of another.
class SortKeyWriter {
 public:
  void add(const Type& type, const Datum& datum, SortOrder order);
  size_t size() const { return size_; }
  /// Followed by padding; moves when more is added.
  const char* data() const { return bytes_.data(); }
  void clear() { size_ = 0; }

 private:
  char* extend(size_t bytes) {
    bytes_.reserve(size_ + bytes, size_);
    return bytes_.data() + std::exchange(size_, size_ + bytes);
  }
  template <typename Word>
  void addWord(Word word);
  void addValue(const Type& type, const Datum& datum);
  void addBytes(std::string_view text);

  Block bytes_;
  size_t size_ = 0;
};

}  // namespace hqlc

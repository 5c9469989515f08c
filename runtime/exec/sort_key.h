#pragma once

#include <string>

#include "common/window_spec.h"
#include "runtime/batch.h"

// Values as bytes that sort as the values do. No key is a prefix of another.
namespace hqlc {

/// In ascending order, with NULL first.
void appendSortKey(std::string& key, const Type& type, const Datum& datum);

/// Writes a key for each row of a batch, a column at a time: `start`, `measure` each, `layOut`,
/// `add` each.
class SortKeyWriter {
 public:
  void start(uint32_t rows);
  void measure(const Type& type, Vector column);
  void layOut();
  void add(const Type& type, Vector column, SortOrder order);
  /// Followed by padding.
  std::string_view key(uint32_t row) const { return {begins_[row], ends_[row]}; }

 private:
  Block bytes_;
  std::vector<size_t> room_;
  std::vector<char*> begins_;
  std::vector<char*> ends_;
  std::string nested_;
};

}  // namespace hqlc

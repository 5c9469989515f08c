#include "runtime/exec/clustered_groups.h"

#include <algorithm>

namespace hqlc {
namespace {

class ClusterFinisher : public Relay {
 public:
  ClusterFinisher(const RowLayout& layout, std::optional<size_t> key,
                  std::function<GroupTable&(size_t)> tableOf)
      : hasKey_(key.has_value()),
        offset_(layout.offset(key.value_or(0))),
        nullOffset_(layout.nullOffset(key.value_or(0))),
        isNarrow_(layout.type(key.value_or(0)).width() == 4),
        tableOf_(std::move(tableOf)) {}

  /// The loop before this keeps its rows.
  void consume(size_t /*worker*/, size_t /*morsel*/, const Batch& /*batch*/) override {}

  void endMorsel(size_t worker, size_t morsel) override {
    GroupTable& table = tableOf_(worker);
    // Any group may then have a part in the partitions.
    if (table.takeOverflow()) return table.evict();
    if (table.groups().empty()) return;
    const auto pass = [&](std::span<char* const> rows) {
      for (size_t at = 0; at < rows.size(); at += kBatchRows) {
        const auto count = static_cast<uint32_t>(std::min<size_t>(kBatchRows, rows.size() - at));
        next->consume(worker, morsel, {{{rows.data() + at}}, count});
      }
    };
    if (!hasKey_) {
      pass(table.groups());
      return table.clear();
    }
    const auto [least, most] = rangeOf(table.groups());
    std::vector<char*> complete;
    std::vector<char*> unfinished;
    for (char* row : table.groups()) {
      const bool isInside = row[nullOffset_] == 0 && least < keyOf(row) && keyOf(row) < most;
      (isInside ? complete : unfinished).push_back(row);
      if (complete.size() < kBatchRows) continue;
      pass(complete);
      complete.clear();
    }
    pass(complete);
    table.evict(unfinished);
  }

 private:
  int64_t keyOf(const char* row) const {
    const Datum key = Datum::load(row + offset_, isNarrow_ ? 4 : 8);
    return isNarrow_ ? key.as<int32_t>() : key.as<int64_t>();
  }

  std::pair<int64_t, int64_t> rangeOf(const std::vector<char*>& groups) const {
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;
    for (const char* row : groups) {
      if (row[nullOffset_] != 0) continue;
      least = std::min(least, keyOf(row));
      most = std::max(most, keyOf(row));
    }
    return {least, most};
  }

  bool hasKey_;
  size_t offset_;
  size_t nullOffset_;
  bool isNarrow_;
  std::function<GroupTable&(size_t)> tableOf_;
};

}  // namespace

std::unique_ptr<Relay> makeClusterFinisher(const RowLayout& layout, std::optional<size_t> key,
                                           std::function<GroupTable&(size_t)> tableOf) {
  return std::make_unique<ClusterFinisher>(layout, key, std::move(tableOf));
}

}  // namespace hqlc

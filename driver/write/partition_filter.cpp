#include "driver/write/partition_filter.h"

#include <algorithm>

#include "common/diagnostic.h"

namespace hqlc {

bool matchesClause(const Table& table, const Partition& partition,
                   const ast::PartitionSpec& clause) {
  return std::all_of(clause.begin(), clause.end(), [&](const ast::PartitionValue& item) {
    const std::vector<Column>& keys = table.partitionKeys;
    const auto key = std::find_if(keys.begin(), keys.end(),
                                  [&](const Column& each) { return each.name == item.key.lower; });
    if (key == keys.end() || !item.value) return key != keys.end();
    const auto* literal = item.value->as<ast::Literal>();
    if (literal == nullptr) reject(0, "the value of {} must be a literal here", item.key.text);
    return literal->text == partition.values[key - keys.begin()];
  });
}

}  // namespace hqlc

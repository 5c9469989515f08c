#pragma once

#include "runtime/warehouse/warehouse.h"

// Commands on the warehouse as a whole. Each opens its own scope or transaction, so call them
// outside any. They throw Error when they fail.
namespace hqlc {

/// Takes output as it is to appear, line breaks included.
using PrintText = std::function<void(std::string_view text)>;

/// The statement `dfs` and `hqlc dfs`. False if `-test` found its condition false.
bool runDfs(Warehouse& warehouse, const std::vector<std::string>& arguments,
            const PrintText& print);

/// `hqlc trash list`
void listTrash(Warehouse& warehouse, const PrintText& print);
/// `hqlc trash restore ENTRY [--as NAME]`. The entry is a number from the list, or a name for its
/// latest entry. What now stands in its place goes to the trash.
void restoreTrash(Warehouse& warehouse, std::string_view entry, std::string_view newName,
                  const PrintText& print);
/// `hqlc trash empty`
void emptyTrash(Warehouse& warehouse, const PrintText& print);

/// `hqlc check`: prints where the metastore and the files disagree. True if they do nowhere.
bool checkWarehouse(Warehouse& warehouse, const PrintText& print);

}  // namespace hqlc

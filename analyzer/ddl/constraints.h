#pragma once

#include <span>

#include "analyzer/ddl/ddl_context.h"

namespace hqlc::ddl {

/// Checks the constraints against the table, whose columns are final, and adds them to it.
void addConstraints(std::span<const ast::Constraint> written, Table& table, const Context& context);

/// Whether inserts must uphold it, which Hive cannot promise of external tables or partition keys.
bool isEnforced(const Constraint& constraint);

}  // namespace hqlc::ddl

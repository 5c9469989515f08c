#pragma once

#include "common/catalog/records.h"
#include "metastore_types.h"

// Between the catalog's records and the protocol's. Locations pass unchanged. Reading throws Error
// for a type or a kind of table that Hive does not have.
namespace hqlc::server {

hms::Database toWire(const Database& database);
hms::Table toWire(const Table& table);
hms::Partition toWire(const Table& table, const Partition& partition);
std::vector<hms::FieldSchema> toWire(const std::vector<Column>& columns);

Database fromWire(const hms::Database& wire);
Table fromWire(const hms::Table& wire);
Partition fromWire(const hms::Partition& wire);

}  // namespace hqlc::server

#pragma once

#include "common/catalog/records.h"
#include "frontend/ast/table.h"

// ROW FORMAT and STORED AS. These throw Error.
namespace hqlc::ddl {

/// The formats, the SerDe and its properties that the clauses ask for, with their location.
Storage storageOf(const ast::Storage& clauses, std::string_view defaultFormat,
                  const Settings& settings);
/// Sets the input and output formats and the SerDe.
void applyFileFormat(const ast::FileFormat& format, const Settings& settings, Storage& storage);
/// The same for SET FILEFORMAT, which unlike CREATE TABLE stores the plain output formats.
void alterFileFormat(const ast::FileFormat& format, const Settings& settings, Storage& storage);
/// Sets the SerDe if one is named, and adds to its properties.
void applyRowFormat(const ast::RowFormat& format, Storage& storage);
/// What a table is stored as when it does not say.
std::string_view defaultFormatOf(TableKind kind, const Settings& settings);

}  // namespace hqlc::ddl

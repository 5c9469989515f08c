#pragma once

#include "frontend/ast/statement.h"
#include "frontend/script.h"

// The hive CLI's own commands, which it cuts at white space instead of parsing them as SQL.
namespace hqlc::syntax {

/// Whether the statement at the start of `text` is one.
bool isCommand(std::string_view text);

/// The end of the character, escaped character or quoted text at `at`. A command has no block
/// comments, since `/*` is a glob, and its quotes count only if they close on their line.
size_t endOfCommandPiece(std::string_view text, size_t at);

/// Throws Error if the command's arguments are wrong.
ast::StatementPtr parseCommand(const StatementText& statement);

}  // namespace hqlc::syntax

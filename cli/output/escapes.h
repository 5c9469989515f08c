#pragma once

#include <string>
#include <string_view>

// Each of these appends any bytes so that they stay one value of its format.
namespace hqlc::cli {

/// For a terminal: what would move the cursor or reorder the line is spelt as `\n` or `\u001b`.
void appendVisible(std::string& out, std::string_view text);
/// For a cell of a Markdown table, with no markup left in it.
void appendMarkdown(std::string& out, std::string_view text);
/// RFC 4180, with an apostrophe before what a spreadsheet would take for a formula.
void appendCsv(std::string& out, std::string_view text);
/// A JSON string. Bytes that are not UTF-8 become U+FFFD.
void appendJsonText(std::string& out, std::string_view text);

}  // namespace hqlc::cli

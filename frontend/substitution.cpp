#include "frontend/substitution.h"

#include <fmt/format.h>

#include "frontend/commands.h"
#include "frontend/lexer/lexer.h"
#include "frontend/lexer/scan.h"

namespace hqlc::syntax {
namespace {

// The default of hive.variable.substitute.depth.
constexpr int kMaxDepth = 40;
// Variables that each name another twice grow exponentially, well within that depth.
constexpr size_t kMaxExpandedBytes = size_t{256} << 20;
constexpr size_t kBytesChargedPerLookup = 128;

size_t endOfReference(std::string_view text, size_t at) {
  return text[at] == '$' && charAt(text, at + 1) == '{' ? endOfPlaceholder(text, at) : at;
}

class Expander {
 public:
  explicit Expander(const VariableLookup& lookup) : lookup_(lookup) {}

  /// A reference's name may itself hold references, as in `${hiveconf:${name}}`.
  std::string nameOf(std::string_view reference, int depth) {
    return expand(reference.substr(2, reference.size() - 3), depth + 1);
  }

  std::optional<std::string> valueOf(const std::string& name, int depth) {
    if (!lookup_ || name.empty() || name.find_first_of("$} ") != std::string::npos)
      return std::nullopt;
    const std::optional<std::string> value = lookup_(name);
    if (!value) return std::nullopt;
    expandedBytes_ += value->size() + kBytesChargedPerLookup;
    if (expandedBytes_ > kMaxExpandedBytes) {
      refuse(where, fmt::format("variables expand to more than {} MB", kMaxExpandedBytes >> 20));
    }
    return expand(*value, depth + 1);
  }

  /// The reference being expanded.
  Span where;

 private:
  std::string expand(std::string_view text, int depth) {
    if (depth > kMaxDepth) {
      refuse(where, fmt::format("variable substitution goes more than {} levels deep", kMaxDepth),
             "a variable's value probably refers to the variable itself");
    }
    std::string result;
    for (size_t at = 0; at < text.size();) {
      const size_t end = endOfReference(text, at);
      if (end == at) {
        result += text[at++];
        continue;
      }
      const std::string name = nameOf(text.substr(at, end - at), depth);
      const std::optional<std::string> value = valueOf(name, depth);
      result += value ? *value : "${" + name + "}";
      at = end;
    }
    return result;
  }

  const VariableLookup& lookup_;
  size_t expandedBytes_ = 0;
};

size_t endOfShellExpansion(std::string_view text, size_t at) {
  const char next = charAt(text, at + 1);
  if (text[at] == '`') {
    const size_t close = text.find('`', at + 1);
    return close == std::string_view::npos ? at : close + 1;
  }
  if (text[at] != '$') return at;
  if (isDigit(next) || next == '@' || next == '*') return at + 2;
  if (next != '(') return at;
  int depth = 0;
  for (size_t i = at + 1; i < text.size(); ++i) {
    depth += (text[i] == '(') - (text[i] == ')');
    if (depth == 0) return i + 1;
  }
  return text.size();
}

}  // namespace

void substituteVariables(StatementText& statement, Span origin, const VariableLookup& lookup) {
  if (statement.text.find("${") == std::string::npos) return;
  const std::string_view text = statement.text;
  const SourceMap unsubstituted = statement.map;
  const bool isSql = !isCommand(text);
  Expander expander(lookup);
  std::string result;
  size_t quoteEnd = 0;
  for (size_t at = 0; at < text.size();) {
    size_t end = endOfReference(text, at);
    std::optional<std::string> value;
    if (end != at) {
      expander.where = unsubstituted.span(at, end);
      std::string name = expander.nameOf(text.substr(at, end - at), 0);
      value = expander.valueOf(name, 0);
      statement.references.push_back({expander.where, std::move(name), value.has_value()});
    } else if (at >= quoteEnd && isQuote(text[at])) {
      quoteEnd = endOfQuoted(text, at, statement.tolerant);
    } else if (at >= quoteEnd && (isSql || text[at] == '-') &&
               !text.substr(at).starts_with("/*+")) {
      end = std::min(endOfComment(text, at, statement.tolerant), text.size());
    }
    end = std::max(end, at + 1);
    if (value) {
      const Span original{origin.file, static_cast<uint32_t>(origin.begin + at),
                          static_cast<uint32_t>(origin.begin + end)};
      statement.map.replaced(result.size(), result.size() + value->size(), original);
    }
    result += value ? *value : text.substr(at, end - at);
    at = end;
  }
  statement.text = std::move(result);
}

std::string unescapeShell(Span range, ScriptOptions::Quoting quoting, SourceMap& map) {
  const std::string_view text = range.text();
  const bool isWord = quoting == ScriptOptions::Quoting::ShellWord;
  const std::string_view escapable = isWord ? "$`\\\n\"" : "$`\\\n";
  char openQuote = 0;
  std::string result;
  const auto replace = [&](uint32_t begin, uint32_t end, std::string_view replacement) {
    map.replaced(result.size(), result.size() + replacement.size(),
                 {range.file, range.begin + begin, range.begin + end});
    result += replacement;
    return end;
  };
  for (size_t at = 0; at < text.size();) {
    if (isWord && (openQuote != 0 ? text[at] == openQuote : text[at] == '"' || text[at] == '\'')) {
      openQuote = openQuote != 0 ? '\0' : text[at];
      at = replace(at, at + 1, "");
    } else if (openQuote == '\'') {
      result += text[at++];
    } else if (text[at] == '\\' && at + 1 < text.size() &&
               ((isWord && openQuote == 0) ||
                escapable.find(text[at + 1]) != std::string_view::npos)) {
      at = replace(at, at + 2, text[at + 1] == '\n' ? "" : text.substr(at + 1, 1));
    } else if (const size_t end = endOfShellExpansion(text, at); end != at) {
      at = replace(at, end, "{{shell}}");
    } else {
      result += text[at++];
    }
  }
  return result;
}

}  // namespace hqlc::syntax

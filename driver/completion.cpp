#include "driver/completion.h"

#include <algorithm>
#include <map>
#include <set>

#include "common/strings.h"
#include "frontend/keywords.h"
#include "frontend/lexer/scan.h"
#include "functions/function.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/text.h"

namespace hqlc {
namespace {

using Kind = Completion::Kind;
using Words = std::vector<std::string>;
/// Names and their types, which are empty for what a query computes.
using Columns = std::vector<std::pair<std::string, std::string>>;
using lint::isAnyOf;

/// The statement around the cursor, in the two parts that the cursor cuts it into.
struct Surroundings {
  std::string_view before;
  std::string_view after;
};

/// Nothing if the cursor is in a string or a comment.
std::optional<Surroundings> statementAround(std::string_view text, size_t cursor) {
  size_t begin = 0;
  size_t at = 0;
  while (at < text.size() && (text[at] != ';' || at < cursor)) {
    const bool isQuoted = syntax::isQuote(text[at]);
    const size_t end =
        isQuoted ? syntax::endOfQuoted(text, at, true) : syntax::endOfComment(text, at, true);
    if (at < cursor && (cursor < end || (cursor == end && text[at] == '-'))) return std::nullopt;
    if (text[at] == ';') begin = at + 1;
    at = std::clamp(end, at + 1, text.size());
  }
  return Surroundings{text.substr(begin, cursor - begin), text.substr(cursor, at - cursor)};
}

bool isName(const std::string& word) {
  return !word.empty() && syntax::isWordCharacter(word[0]) && !syntax::isDigit(word[0]) &&
         !isReserved(word) && !isAnyOf(word, {"limit", "cluster", "distribute", "sort"});
}

bool precedesTable(std::string_view word) {
  return isAnyOf(word, {"from", "join", "table", "into", "update", "using", "describe", "desc"});
}

/// Whether a table's name comes after the first `count` words.
bool expectsTable(const Words& words, size_t count) {
  if (count == 0) return false;
  if (words[count - 1] == "desc") return count == 1;
  if (words[count - 1] != ",") return precedesTable(words[count - 1]);
  // In `FROM a, b`, only names lie between the comma and FROM.
  while (count > 0 && (isName(words[count - 1]) || isAnyOf(words[count - 1], {",", ".", "as"})))
    --count;
  return count > 0 && words[count - 1] == "from";
}

/// The tables, CTEs, subqueries and lateral views that a statement names at any depth. They are
/// read off its words, since a statement that is being typed seldom parses.
class Relations {
 public:
  Relations(Words words, const Catalog& catalog, std::string_view database)
      : words_(std::move(words)), catalog_(catalog), database_(database) {
    readLevel();
  }

  std::map<std::string, Columns> byAlias;
  std::map<std::string, Columns> ctes;

 private:
  /// Deeper parentheses are not looked into.
  static constexpr int kMaxDepth = 100;

  const std::string& word(size_t ahead = 0) const {
    static const std::string kEnd;
    return at_ + ahead < words_.size() ? words_[at_ + ahead] : kEnd;
  }

  /// Reads to the closing parenthesis or the end. Gives the columns of the query there, if any.
  Columns readLevel() {
    Words outputs;
    Columns inputs;
    enum : uint8_t { Before, InSelect, After } place = Before;
    for (; at_ < words_.size() && word() != ")"; ++at_) {
      if (place == InSelect && isAnyOf(word(), {",", "from"})) outputs.push_back(words_[at_ - 1]);
      if (place == InSelect && word() == "from") place = After;
      if (place == Before && word() == "select") place = InSelect;
      const Columns read = readRelation();
      inputs.insert(inputs.end(), read.begin(), read.end());
    }
    if (place == InSelect) outputs.push_back(words_[std::min(at_, words_.size()) - 1]);
    Columns columns;
    for (const std::string& name : outputs) {
      if (name == "*") columns.insert(columns.end(), inputs.begin(), inputs.end());
      if (isName(name)) columns.emplace_back(name, "");
    }
    return columns;
  }

  Columns readParentheses() {
    if (word() != "(" || depth_ == kMaxDepth) return {};
    ++at_, ++depth_;
    Columns columns = readLevel();
    --depth_;
    return columns;
  }

  /// Stops at the last word of what starts here.
  Columns readRelation() {
    if (word() == "lateral" && word(1) == "view") return readLateralView();
    if (isName(word()) && word(1) == "as" && word(2) == "(") {
      const std::string& name = word();
      at_ += 2;
      ctes[name] = readParentheses();
      return {};
    }
    const bool isSource = at_ == nextSource_ || (at_ > 0 && precedesTable(words_[at_ - 1]));
    if (isSource && isName(word())) return readTable();
    const bool isSubquery = isSource && word() == "(";
    Columns columns = readParentheses();
    return isSubquery ? named(readAlias(""), std::move(columns)) : Columns();
  }

  Columns readTable() {
    std::string_view database;
    if (word(1) == "." && isName(word(2))) {
      database = word();
      at_ += 2;
    }
    const std::string& name = word();
    Columns columns;
    if (database.empty() && ctes.contains(name)) {
      columns = ctes[name];
    } else if (const TablePtr table =
                   catalog_.table(database.empty() ? database_ : database, name)) {
      for (const auto* list : {&table->columns(), &table->partitionKeys}) {
        for (const Column& column : *list)
          columns.emplace_back(column.name, column.type.toString());
      }
    }
    return named(readAlias(name), std::move(columns));
  }

  Columns readLateralView() {
    at_ += word(2) == "outer" ? 4 : 3;
    readParentheses();
    const std::string alias = readAlias("");
    Columns columns;
    for (; word(1) == (columns.empty() ? "as" : ",") && isName(word(2)); at_ += 2)
      columns.emplace_back(word(2), "");
    return named(alias, std::move(columns));
  }

  std::string readAlias(const std::string& otherwise) {
    const size_t ahead = word(1) == "as" ? 2 : 1;
    if (!isName(word(ahead))) return otherwise;
    at_ += ahead;
    return word();
  }

  Columns named(const std::string& alias, Columns columns) {
    byAlias[alias].insert(byAlias[alias].end(), columns.begin(), columns.end());
    if (word(1) == ",") nextSource_ = at_ + 2;
    return columns;
  }

  const Words words_;
  const Catalog& catalog_;
  const std::string_view database_;
  size_t at_ = 0;
  /// Where the `b` of `FROM a, b` is.
  size_t nextSource_ = SIZE_MAX;
  int depth_ = 0;
};

class Offers {
 public:
  explicit Offers(std::string_view typed) : typed_(typed) {}

  void add(Kind kind, std::string_view name, std::string_view detail = "") {
    if (!equalsIgnoreCase(name.substr(0, typed_.size()), typed_)) return;
    std::string text = kind <= Kind::Database ? quoteIfNeeded(name) : std::string(name);
    if (seen_.emplace(kind, text).second) taken.push_back({kind, text, std::string(detail)});
  }
  void add(Kind kind, const Words& names) {
    for (const std::string& name : names) add(kind, name);
  }
  void add(const Columns& columns) {
    for (const auto& [name, type] : columns) add(Kind::Column, name, type);
  }
  void addFunctions(const Catalog& catalog) {
    for (const UserFunction& each : catalog.functions()) add(Kind::Function, each.name);
    for (const std::string& name : functionNames()) {
      if (syntax::isLetter(name[0])) add(Kind::Function, name, findFunction(name)->usage);
    }
  }
  /// In lower case for one who types so.
  void addKeywords() {
    const bool isLower = !typed_.empty() && typed_ == toLower(typed_);
    for (const std::string& each : allKeywords())
      add(Kind::Keyword, isLower ? toLower(each) : each);
  }

  std::vector<Completion> taken;

 private:
  std::string_view typed_;
  std::set<std::pair<Kind, std::string>> seen_;
};

}  // namespace

Completions complete(std::string_view text, size_t cursor, const Catalog& catalog,
                     std::string_view database) {
  size_t begin = cursor;
  while (begin > 0 && syntax::isWordCharacter(text[begin - 1])) --begin;
  const std::optional<Surroundings> statement = statementAround(text, cursor);
  if (!statement) return {cursor};
  const std::string_view typed = text.substr(begin, cursor - begin);
  const Words before = lint::roughTokens(
      statement->before.substr(0, statement->before.size() - typed.size()), SIZE_MAX);
  // A literal takes the place of the unfinished word, which must not pass for a name.
  Words words = before;
  words.emplace_back("0");
  const std::string_view rest = statement->after.substr(syntax::endOfWord(statement->after, 0));
  for (std::string& word : lint::roughTokens(rest, SIZE_MAX)) words.push_back(std::move(word));
  Relations relations(std::move(words), catalog, database);

  Offers offers(typed);
  const size_t count = before.size();
  if (count >= 2 && before.back() == ".") {
    const std::string& qualifier = before[count - 2];
    if (!expectsTable(before, count - 2)) offers.add(relations.byAlias[qualifier]);
    if (offers.taken.empty()) offers.add(Kind::Table, catalog.tableNames(qualifier));
  } else if (count == 1 && before[0] == "use") {
    offers.add(Kind::Database, catalog.databaseNames());
  } else if (expectsTable(before, count)) {
    for (const auto& [name, columns] : relations.ctes) offers.add(Kind::Table, name);
    offers.add(Kind::Table, catalog.tableNames(database));
    offers.add(Kind::Database, catalog.databaseNames());
    if (!typed.empty() && !isAnyOf(before.back(), {"from", "join", ","})) offers.addKeywords();
  } else {
    for (const auto& [alias, columns] : relations.byAlias) offers.add(columns);
    for (const auto& [alias, columns] : relations.byAlias) {
      if (!alias.empty()) offers.add(Kind::Table, alias);
    }
    if (count > 0) offers.addFunctions(catalog);
    offers.addKeywords();
  }
  return {begin, std::move(offers.taken)};
}

}  // namespace hqlc

#include "frontend/keywords.h"

#include <algorithm>
#include <array>

#include "common/strings.h"
#include "frontend/lexer/scan.h"
#include "frontend/lexer/token.h"

namespace hqlc {
namespace syntax {
namespace {

struct TokenInfo {
  std::string_view spelling;
  TokenClass tokenClass;
};

constexpr std::string_view withoutLastUnderscore(std::string_view name) {
  return name.substr(0, name.size() - name.ends_with('_'));
}

constexpr TokenInfo kTokens[] = {
    {"", TokenClass::Other},
#define TOKEN(name) {"", TokenClass::Other},
#define SYMBOL(name, spelling) {spelling, TokenClass::Symbol},
#define RESERVED(name) {withoutLastUnderscore(#name), TokenClass::Reserved},
#define CONTEXTUAL(name) {#name, TokenClass::Contextual},
#define KEYWORD(name) {#name, TokenClass::Keyword},
#include "frontend/lexer/tokens.def"
};

constexpr std::string_view kTimeUnits[] = {"YEAR",   "YEARS",   "MONTH",  "MONTHS",
                                           "DAY",    "DAYS",    "HOUR",   "HOURS",
                                           "MINUTE", "MINUTES", "SECOND", "SECONDS"};
constexpr std::string_view kReservedSinceHive3[] = {
    "ANY", "APPLICATION", "DEC", "NUMERIC", "SYNC", "TIME", "TIMESTAMPLOCALTZ", "UNIQUE"};

struct Word {
  std::string_view spelling;
  tok::Kind kind = tok::NAME;
  bool newlyReserved = false;
};

// Clearing this bit makes letters upper case, and keeps the other characters of a word apart.
constexpr char folded(char c) { return static_cast<char>(c & ~0x20); }

constexpr size_t kSlots = 2048;
using WordTable = std::array<Word, kSlots>;

/// The word's slot, or the empty one where it belongs.
constexpr size_t findSlot(const WordTable& table, std::string_view word) {
  const size_t hash = folded(word.front()) * 131 + folded(word.back()) * 29 +
                      folded(word[word.size() / 2]) * 7 + word.size() * 521;
  size_t slot = hash % kSlots;
  while (!table[slot].spelling.empty() &&
         !std::equal(word.begin(), word.end(), table[slot].spelling.begin(),
                     table[slot].spelling.end(),
                     [](char written, char upper) { return folded(written) == upper; })) {
    slot = (slot + 1) % kSlots;
  }
  return slot;
}

constexpr WordTable kWords = [] {
  WordTable table{};
  for (size_t kind = 0; kind < std::size(kTokens); ++kind) {
    if (kTokens[kind].tokenClass < TokenClass::Reserved) continue;
    const std::string_view word = kTokens[kind].spelling;
    table[findSlot(table, word)] = {word, static_cast<tok::Kind>(kind)};
  }
  for (const std::string_view unit : kTimeUnits)
    table[findSlot(table, unit)] = {unit, tok::TIME_UNIT};
  for (const std::string_view word : kReservedSinceHive3) {
    Word& entry = table[findSlot(table, word)];
    entry = {word, entry.kind, true};
  }
  return table;
}();

Token classified(std::string_view word) {
  Token token{.kind = tok::NAME};
  if (!word.empty()) classifyWord(word, token);
  return token;
}

}  // namespace

TokenClass classOf(tok::Kind kind) { return kTokens[kind].tokenClass; }

std::string_view spellingOf(tok::Kind kind) { return kTokens[kind].spelling; }

bool isName(tok::Kind kind) {
  return kind == tok::NAME || kind == tok::OPAQUE || kind == tok::TIME_UNIT ||
         classOf(kind) == TokenClass::Keyword;
}

void classifyWord(std::string_view word, Token& token) {
  const Word& found = kWords[findSlot(kWords, word)];
  token.kind = found.kind;
  token.newlyReserved = found.newlyReserved;
}

}  // namespace syntax

bool isReserved(std::string_view word) {
  const syntax::Token token = syntax::classified(word);
  return token.newlyReserved || syntax::classOf(token.kind) == syntax::TokenClass::Reserved;
}

bool isReservedSinceHive3(std::string_view word) { return syntax::classified(word).newlyReserved; }

std::vector<std::string> allKeywords() {
  std::vector<std::string> words;
  for (const syntax::Word& word : syntax::kWords) {
    if (!word.spelling.empty()) words.emplace_back(word.spelling);
  }
  std::sort(words.begin(), words.end());
  return words;
}

std::string quoteIfNeeded(std::string_view name) {
  const bool plain = !name.empty() && syntax::isLetter(name.front()) &&
                     std::all_of(name.begin(), name.end(), syntax::isWordCharacter);
  if (plain && !isReserved(name)) return std::string(name);
  std::string quoted = "`";
  for (const char c : name) quoted.append(c == '`' ? 2 : 1, c);
  return quoted + '`';
}

}  // namespace hqlc

// Nearly every change of a byte makes SQL that fails to parse. These changes swap a word, a literal
// or a whole parenthesis for another of its kind, so that most inputs reach the binder.

#include <algorithm>
#include <cctype>
#include <cstring>
#include <random>
#include <string>
#include <vector>

#include "fuzz/fuzz.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

namespace hqlc::fuzz {
namespace {

enum class Kind : uint8_t { Word, Value, Parenthesis };
constexpr size_t kKinds = 3;

bool isWordByte(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; }

/// Values are numbers, strings, and calls with their arguments.
std::vector<std::string_view> piecesOf(std::string_view text, Kind wanted) {
  std::vector<std::string_view> pieces;
  const auto add = [&](Kind kind, size_t begin, size_t end) {
    if (kind == wanted) pieces.push_back(text.substr(begin, end - begin));
  };
  std::vector<std::pair<size_t, size_t>> openCalls;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t word = at;
    while (at < text.size() && isWordByte(text[at])) ++at;
    if (at > word) add(text[word] <= '9' ? Kind::Value : Kind::Word, word, at);
    if (at == text.size()) break;
    if (text[at] == '\'') {
      const size_t quote = std::exchange(at, std::min(text.find('\'', at + 1), text.size() - 1));
      add(Kind::Value, quote, at + 1);
    } else if (text[at] == '(') {
      openCalls.emplace_back(word, at);
    } else if (text[at] == ')' && !openCalls.empty()) {
      const auto [name, open] = openCalls.back();
      openCalls.pop_back();
      add(Kind::Parenthesis, open, at + 1);
      if (name < open) add(Kind::Value, name, at + 1);
    }
  }
  return pieces;
}

std::string graft(std::string_view text, std::string_view donor, std::minstd_rand& random) {
  const auto kind = static_cast<Kind>(random() % kKinds);
  const auto places = piecesOf(text, random() % 4 == 0 ? Kind::Word : kind);
  const auto grafts = piecesOf(donor, kind);
  std::string result(text);
  if (places.empty() || grafts.empty()) return result;
  // Tables are made first, and the statement that uses them matters more.
  const size_t one = random() % places.size();
  const std::string_view place = places[std::max<size_t>(one, random() % places.size())];
  return result.replace(place.data() - text.data(), place.size(), grafts[random() % grafts.size()]);
}

size_t store(std::string_view text, uint8_t* target, size_t capacity) {
  return text.copy(reinterpret_cast<char*>(target), capacity);
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
  std::minstd_rand random(seed);
  if (size == 0 || random() % 3 == 0) return LLVMFuzzerMutate(data, size, capacity);
  return store(graft(textOf(data, size), textOf(data, size), random), data, capacity);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* data, size_t size, const uint8_t* donor,
                                            size_t donorSize, uint8_t* target, size_t capacity,
                                            unsigned seed) {
  std::minstd_rand random(seed);
  return store(graft(textOf(data, size), textOf(donor, donorSize), random), target, capacity);
}

}  // namespace hqlc::fuzz

#include "common/values/utf8.h"
#include "functions/framework/arguments.h"
#include "functions/framework/definitions.h"
#include "functions/framework/kernels.h"
#include "functions/scalar/unicode.h"

// Follows the rules of Java's BreakIterator, which are the same for every locale but Thai.
namespace hqlc::functions {
namespace {

constexpr bool isAmong(char32_t character, std::u32string_view set) {
  return set.find(character) != set.npos;
}

class Reader {
 public:
  explicit Reader(std::string_view text, size_t at = 0) : text_(text), at_(at) {}

  size_t at() const { return at_; }
  bool done() const { return at_ == text_.size(); }
  char32_t peek() const { return Reader(*this).take(); }
  char32_t take() { return done() ? 0 : readCharacter(text_, at_); }
  /// Whether it moved.
  template <typename Test>
  bool skip(Test test) {
    const size_t start = at_;
    while (!done() && test(peek())) take();
    return at_ != start;
  }

 private:
  std::string_view text_;
  size_t at_;
};

bool isSpace(char32_t character) { return classOf(character) == CharacterClass::Space; }
bool isNumeral(char32_t character) { return classOf(character) == CharacterClass::Digit; }
bool isLetter(char32_t character) {
  return classOf(character) <= CharacterClass::OtherLetter ||
         classOf(character) == CharacterClass::Mark;
}

/// A question or exclamation mark always ends a sentence; a period only before a space and a
/// capital.
void skipSentence(Reader& reader) {
  while (!reader.done()) {
    const char32_t mark = reader.take();
    const bool always = isAmong(mark, U"!?。！？");
    if (!always && !isAmong(mark, U".．")) continue;
    reader.skip([&](char32_t next) {
      return isAmong(next, always ? U"!?。！？.．)]}\"'”’" : U".．)]}\"'”’");
    });
    const size_t end = reader.at();
    reader.skip(isSpace);
    const CharacterClass next = classOf(reader.peek());
    const bool continues = next == CharacterClass::Lower || next == CharacterClass::Digit;
    if (always || reader.at() > end + 1 || (reader.at() > end && !continues)) return;
  }
}

/// Runs of characters that pass the test, with single joiners between them.
bool skipJoined(Reader& reader, bool (*test)(char32_t), std::u32string_view joiners) {
  if (!reader.skip(test)) return false;
  for (Reader ahead = reader; isAmong(ahead.take(), joiners) && ahead.skip(test);) reader = ahead;
  return true;
}

void addWords(NestedBuilder& words, std::string_view sentence) {
  for (Reader reader(sentence); !reader.done();) {
    const size_t start = reader.at();
    // A number with a leading sign, such as $5, is one token but not a word.
    const bool isWord = isLetter(reader.peek()) || isNumeral(reader.peek());
    if (!isWord && (!isAmong(reader.take(), U"$#.£¥€") || !isNumeral(reader.peek()))) continue;
    bool endsInNumber = false;
    for (bool moved = true; moved;) {
      if (skipJoined(reader, isLetter, U"-_'\".\u00AD\u2027")) endsInNumber = false;
      moved = skipJoined(reader, isNumeral, U"\"',.");
      endsInNumber |= moved;
    }
    if (endsInNumber && isAmong(reader.peek(), U"%&¢‰")) reader.take();
    if (isWord) words.addRaw(sentence.substr(start, reader.at() - start));
  }
}

BoundFunction resolveSentences(const CallSite& call) {
  struct State : Scratch {
    NestedBuilder words;
  };
  requireCount(call, 1, 3);
  requirePrimitives(call);
  const auto body = [](const Datum* arguments, State& state) {
    if (arguments[0].isNull) return Datum();
    const std::string_view text = arguments[0].bytes();
    for (Reader reader(text); !reader.done();) {
      const size_t start = reader.at();
      skipSentence(reader);
      addWords(state.words, text.substr(start, reader.at() - start));
      state.members.add(state.words.finish(*state.arena), Physical::Bytes);
    }
    return state.membersDatum();
  };
  return seeingNulls(bindScalar<State>(allAs(call, TypeKind::String),
                                       Type::array(Type::array(TypeKind::String)), body));
}

constexpr FunctionDef kFunctions[] = {
    scalar(
        resolveSentences, "sentences(text [, language [, country]])", "The words of each sentence.",
        {"sentences('Hello there! How are you?')", R"([["Hello","there"],["How","are","you"]])"}),
};

}  // namespace

extern const FunctionTable kSentenceFunctions = kFunctions;

}  // namespace hqlc::functions

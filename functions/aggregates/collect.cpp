// Aggregates that gather values.
#include <numeric>

#include "functions/aggregates/value_set.h"
#include "functions/framework/definitions.h"

namespace hqlc::functions {
namespace {

/// The bytes that stand for the value inside an array.
StringRef memberBytes(const Datum& value, Physical physical) {
  if (physical == Physical::Bytes) return value.storage;
  return StringRef({reinterpret_cast<const char*>(&value.storage), widthOf(physical)});
}

Datum arrayOf(const ArenaVector<StringRef>& members, Arena& arena) {
  thread_local NestedBuilder builder;
  builder.clear();
  for (const StringRef& member : members) builder.addRaw(member.view());
  return builder.finish(arena);
}

struct CollectList {
  using State = ArenaVector<StringRef>;

  void update(State& state, const Datum* arguments, Arena& arena) const {
    if (arguments[0].isNull) return;
    const StringRef member = memberBytes(arguments[0], physical);
    state.push(member.isInline() ? member : StringRef(arena.copy(member.view())), arena);
  }
  Datum finish(State& state, Arena& arena) const { return arrayOf(state, arena); }

  Physical physical;
};

struct CollectSet {
  using State = ValueSet;

  void update(State& state, const Datum* arguments, Arena& arena) const {
    if (!arguments[0].isNull) state.insert(memberBytes(arguments[0], physical), arena);
  }
  Datum finish(State& state, Arena& arena) const { return arrayOf(state.values(), arena); }

  Physical physical;
};

template <typename Logic>
BoundFunction resolveCollect(const CallSite& call) {
  requireCount(call, 1);
  const Type& type = call.types[0];
  if (type.is(TypeKind::Union)) rejectArgument(call, 0, "anything but a union");
  return bindAggregate({type}, Type::array(type), Logic{type.physical()});
}

/// Counts exactly, so Hive's precision factor has nothing to change.
struct FrequentPhrases {
  struct State {
    ValueSet phrases;
    ArenaVector<double> counts;
  };

  void update(State& state, const Datum* arguments, Arena& arena) const {
    if (arguments[0].isNull) return;
    const NestedView outer(arguments[0]);
    if (!bySentence) return countSentence(state, outer, arena);
    for (uint32_t i = 0; i < outer.size(); ++i)
      if (!outer.isNull(i)) countSentence(state, NestedView(outer.raw(i)), arena);
  }

  void countSentence(State& state, const NestedView& words, Arena& arena) const {
    thread_local NestedBuilder phrase;
    thread_local Arena temporary;
    for (uint32_t start = 0; start + context.size() <= words.size(); ++start) {
      phrase.clear();
      bool fits = true;
      for (uint32_t i = 0; i < context.size() && fits; ++i) {
        if (!context[i]) phrase.addFrom(words, start + i);
        fits = !context[i] || *context[i] == words.raw(start + i);
      }
      if (!fits) continue;
      temporary.reset();
      const uint32_t place = state.phrases.insert(phrase.finish(temporary).storage, arena);
      if (place == state.counts.size()) state.counts.push(0, arena);
      ++state.counts[place];
    }
  }

  Datum finish(State& state, Arena& arena) const {
    if (state.counts.empty()) return {};
    const auto phraseAt = [&](uint32_t place) {
      return Datum{state.phrases.values()[place], false};
    };
    std::vector<uint32_t> order(state.counts.size());
    std::iota(order.begin(), order.end(), 0);
    const auto sortByCount = [&](int tieSign) {
      std::sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) {
        if (state.counts[a] != state.counts[b]) return state.counts[a] > state.counts[b];
        return tieSign * compareValues(phraseType, phraseAt(a), phraseAt(b)) < 0;
      });
    };
    // Among equals, Hive keeps the last in alphabetical order, and then lists them first to last.
    sortByCount(-1);
    order.resize(std::min(order.size(), most));
    sortByCount(1);
    NestedBuilder array;
    NestedBuilder entry;
    for (const uint32_t place : order) {
      entry.add(phraseAt(place), Physical::Bytes);
      entry.add(Datum::of(state.counts[place]), Physical::Double);
      array.add(entry.finish(arena), Physical::Bytes);
    }
    return array.finish(arena);
  }

  /// The words that a run must have; the others make the phrase.
  std::vector<std::optional<std::string>> context;
  size_t most = 0;
  bool bySentence = false;
  Type phraseType = Type::array(TypeKind::String);
};

size_t positiveCount(const CallSite& call, size_t index) {
  const int64_t count = constantInteger(call, index);
  if (count < 1 || count > 1'000'000)
    reject(0, "argument {} of '{}' must be from 1 to 1000000", index + 1, call.name);
  return count;
}

BoundFunction bindPhrases(const CallSite& call, FrequentPhrases logic) {
  const Type& element = requireKind(call, 0, TypeKind::Array).element();
  logic.bySentence = element.is(TypeKind::Array);
  if (!(logic.bySentence ? element.element() : element).isText())
    rejectArgument(call, 0, "array<string> or array<array<string>>");
  logic.most = positiveCount(call, 2);
  if (call.types.size() == 4) positiveCount(call, 3);
  const Type entry =
      Type::structOf({{"ngram", logic.phraseType}, {"estfrequency", TypeKind::Double}});
  return bindAggregate(call.types, Type::array(entry), std::move(logic));
}

BoundFunction resolveNgrams(const CallSite& call) {
  requireCount(call, 3, 4);
  FrequentPhrases logic;
  logic.context.resize(positiveCount(call, 1));
  return bindPhrases(call, std::move(logic));
}

BoundFunction resolveContextNgrams(const CallSite& call) {
  requireCount(call, 3, 4);
  FrequentPhrases logic;
  const Value given = constantAs(call, 1, logic.phraseType);
  const NestedView words(given.datum());
  for (uint32_t i = 0; !given.isNull() && i < words.size(); ++i)
    logic.context.push_back(words.isNull(i) ? std::nullopt
                                            : std::optional(std::string(words.raw(i))));
  if (std::find(logic.context.begin(), logic.context.end(), std::nullopt) == logic.context.end())
    reject(0, "the context of context_ngrams needs a NULL to fill in");
  return bindPhrases(call, std::move(logic));
}

constexpr FunctionDef kFunctions[] = {
    aggregate(
        resolveCollect<CollectList>, "collect_list(x)", "The values other than NULL, as an array.",
        {"SELECT collect_list(x) FROM (SELECT explode(array(2, NULL, 1, 2)) AS x) t", "[2,1,2]"}),
    aggregate(
        resolveCollect<CollectSet>, "collect_set(x)",
        "The distinct values other than NULL, as an array.",
        {"SELECT collect_set(x) FROM (SELECT explode(array(2, NULL, 1, 2)) AS x) t", "[2,1]"}),
    aggregate(resolveNgrams, "ngrams(sentences, n, k [, precision])",
              "The k most frequent runs of n words, counted exactly.",
              {"SELECT ngrams(sentences('to be or not to be'), 2, 1)",
               R"([{"ngram":["to","be"],"estfrequency":2.0}])"}),
    aggregate(resolveContextNgrams, "context_ngrams(sentences, context, k [, precision])",
              "The k most frequent ways to fill the NULLs of a run of words.",
              {"SELECT context_ngrams(sentences('to be or not to be'), array('or', NULL), 1)",
               R"([{"ngram":["not"],"estfrequency":1.0}])"}),
};

}  // namespace

extern const FunctionTable kCollectFunctions = kFunctions;

}  // namespace hqlc::functions

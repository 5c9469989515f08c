#include "common/values/utf8.h"
#include "functions/framework/arguments.h"
#include "functions/framework/definitions.h"
#include "functions/framework/signature.h"
#include "functions/scalar/find_bytes.h"

namespace hqlc::functions {
namespace {

/// The pieces between a pattern's percent signs. Each has a fixed number of characters, so taking
/// its first occurrence never needs to be undone.
class LikePattern {
 public:
  explicit LikePattern(std::string_view pattern) {
    for (size_t i = 0; i < pattern.size(); ++i) {
      // A backslash escapes only the two wildcards; before anything else it is itself.
      const bool escaped = pattern[i] == '\\' && pattern.find_first_of("%_", i + 1) == i + 1;
      if (escaped) ++i;
      if (!escaped && pattern[i] == '%') {
        pieces_.emplace_back();
      } else if (!escaped && pattern[i] == '_') {
        pieces_.back() += kAnyCharacter;
        hasUnderscore_ = true;
      } else {
        pieces_.back() += pattern[i];
      }
    }
  }

  bool matches(std::string_view text) const {
    if (hasUnderscore_) return matchesWithUnderscores(text);
    const std::string& prefix = pieces_.front();
    const std::string& suffix = pieces_.back();
    if (pieces_.size() == 1) return text == prefix;
    if (text.size() < prefix.size() + suffix.size()) return false;
    if (!prefix.empty() && (text.front() != prefix.front() || !text.starts_with(prefix)))
      return false;
    if (!suffix.empty() && (text.back() != suffix.back() || !text.ends_with(suffix))) return false;
    text = text.substr(prefix.size(), text.size() - prefix.size() - suffix.size());
    for (size_t i = 1; i + 1 < pieces_.size(); ++i) {
      const size_t at = findBytes(text, pieces_[i]);
      if (at == kNone) return false;
      text.remove_prefix(at + pieces_[i].size());
    }
    return true;
  }

 private:
  /// No UTF-8 text holds this byte.
  static constexpr char kAnyCharacter = '\xFF';
  static constexpr size_t kNone = std::string_view::npos;

  /// Where the piece ends if it matches at `at`.
  static size_t matchAt(std::string_view text, size_t at, std::string_view piece) {
    for (const char wanted : piece) {
      if (at == text.size() || (wanted != kAnyCharacter && wanted != text[at])) return kNone;
      at = wanted == kAnyCharacter ? nextCharacter(text, at) : at + 1;
    }
    return at;
  }

  bool matchesWithUnderscores(std::string_view text) const {
    size_t end = matchAt(text, 0, pieces_.front());
    for (size_t i = 1; i < pieces_.size() && end != kNone; ++i) {
      const bool isLast = i + 1 == pieces_.size();
      if (isLast && pieces_[i].empty()) return true;
      for (size_t at = end;; at = nextCharacter(text, at)) {
        end = matchAt(text, at, pieces_[i]);
        if ((isLast ? end == text.size() : end != kNone) || at == text.size()) break;
      }
    }
    return end == text.size();
  }

  std::vector<std::string> pieces_ = {""};
  bool hasUnderscore_ = false;
};

bool like(Cached<LikePattern>& compiled, std::string_view text, std::string_view pattern) {
  return compiled.get(pattern).matches(text);
}

BoundFunction resolveLike(const CallSite& call) {
  BoundFunction general = matching<like>(call);
  if (!constantArgument(call, 1)) return general;
  const Value pattern = constantAs(call, 1, TypeKind::String);
  return bindScalar(general.parameters, TypeKind::Boolean,
                    [compiled = LikePattern(pattern.bytes())](const Datum* arguments) {
                      return Datum::of(compiled.matches(arguments[0].bytes()));
                    });
}

/// `kDeciding` is the outcome of one pattern that settles the answer: true for ANY, false for ALL.
template <bool kDeciding>
BoundFunction resolveLikeMany(const CallSite& call) {
  using Patterns = std::vector<Cached<LikePattern>>;
  requireCount(call, 2, kAnyNumber);
  for (size_t i = 0; i < call.types.size(); ++i) requireText(call, i);
  // In Hive a constant NULL makes the result NULL, even beside a pattern that would settle it.
  for (size_t i = 1; i < call.types.size(); ++i) {
    const std::optional<Value> pattern = constantArgument(call, i);
    if (pattern && pattern->isNull()) return bindConstant(call.types, Value(TypeKind::Boolean));
  }
  const auto body = [count = call.types.size()](const Datum* arguments, Patterns& patterns) {
    if (arguments[0].isNull) return Datum();
    patterns.resize(count);
    for (size_t i = 1; i < count; ++i) {
      if (arguments[i].isNull) return Datum();
      if (like(patterns[i], arguments[0].bytes(), arguments[i].bytes()) == kDeciding)
        return Datum::of(kDeciding);
    }
    return Datum::of(!kDeciding);
  };
  return seeingNulls(bindScalar<Patterns>(allAs(call, TypeKind::String), TypeKind::Boolean, body));
}

constexpr FunctionDef kFunctions[] = {
    symbol("like", resolveLike, "text LIKE pattern",
           "Whether the whole text matches; % is any characters and _ is one.",
           {"'apache' LIKE 'a_a%'", "true"}),
    symbol("likeany", resolveLikeMany<true>, "text LIKE ANY (pattern, ...)",
           "Whether any pattern matches.", {"'hive' LIKE ANY ('x%', '%e')", "true"}),
    symbol("likeall", resolveLikeMany<false>, "text LIKE ALL (pattern, ...)",
           "Whether every pattern matches.", {"'hive' LIKE ALL ('x%', '%e')", "false"}),
};

}  // namespace

extern const FunctionTable kLikeFunctions = kFunctions;

}  // namespace hqlc::functions

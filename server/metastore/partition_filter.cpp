#include "server/metastore/partition_filter.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "common/diagnostic.h"
#include "common/strings.h"
#include "common/values/java_regex.h"

namespace hqlc::server {
namespace {

constexpr int kMaxDepth = 2000;
constexpr std::string_view kComparisonCharacters = "<=>!";

using Values = std::vector<std::string>;

bool isWordCharacter(char c) {
  return std::isalnum(static_cast<uint8_t>(c)) != 0 || c == '_' || c == '-';
}
bool isQuoted(std::string_view token) { return token.starts_with('"') || token.starts_with('\''); }

class FilterReader {
 public:
  FilterReader(std::string_view filter, const std::vector<Column>& keys)
      : filter_(filter), rest_(filter), keys_(keys) {
    advance();
  }

  PartitionTest whole() {
    if (token_.empty()) return [](const Values&) { return true; };
    PartitionTest test = alternatives(0);
    if (!token_.empty()) refuse();
    return test;
  }

 private:
  [[noreturn]] void refuse() const { fail("cannot read the partition filter: {}", filter_); }

  /// Gives the token that was current.
  std::string_view advance() {
    rest_ = trim(rest_);
    size_t size = rest_.empty() ? 0 : 1;
    if (isQuoted(rest_)) {
      size = rest_.find(rest_[0], 1) + 1;
      if (size == 0) refuse();
    } else if (size > 0 && isWordCharacter(rest_[0])) {
      size = std::find_if_not(rest_.begin(), rest_.end(), isWordCharacter) - rest_.begin();
    } else {
      size = std::clamp(rest_.find_first_not_of(kComparisonCharacters), size, rest_.size());
    }
    const std::string_view previous = std::exchange(token_, rest_.substr(0, size));
    rest_.remove_prefix(size);
    return previous;
  }

  bool accept(std::string_view word) {
    const bool found = equalsIgnoreCase(token_, word);
    if (found) advance();
    return found;
  }

  PartitionTest alternatives(int depth) {
    if (depth > kMaxDepth) refuse();
    std::vector<std::vector<PartitionTest>> groups;
    do {
      groups.emplace_back();
      do groups.back().push_back(term(depth));
      while (accept("and"));
    } while (accept("or"));
    return [groups = std::move(groups)](const Values& values) {
      return std::any_of(groups.begin(), groups.end(), [&](const auto& group) {
        return std::all_of(group.begin(), group.end(),
                           [&](const auto& test) { return test(values); });
      });
    };
  }

  PartitionTest term(int depth) {
    if (!accept("(")) return comparison();
    PartitionTest test = alternatives(depth + 1);
    if (!accept(")")) refuse();
    return test;
  }

  std::optional<size_t> keyNamed(std::string_view name) const {
    for (size_t i = 0; i < keys_.size(); ++i) {
      if (equalsIgnoreCase(keys_[i].name, name)) return i;
    }
    return std::nullopt;
  }

  PartitionTest comparison() {
    std::string_view name = advance();
    const std::string sign = toLower(advance());
    std::string_view literal = advance();
    const bool isReversed = !keyNamed(name);
    if (isReversed) std::swap(name, literal);
    const std::optional<size_t> key = keyNamed(name);
    if (!key || literal.empty()) refuse();
    if (isQuoted(literal)) literal = literal.substr(1, literal.size() - 2);
    if (sign == "like") {
      return [key = *key, regex = std::make_shared<JavaRegex>(literal)](const Values& values) {
        return regex->matches(values[key]);
      };
    }
    return ordering(*key, sign == "!=" ? "<>" : sign, std::string(literal), isReversed);
  }

  PartitionTest ordering(size_t key, const std::string& sign, std::string literal,
                         bool isReversed) const {
    if (sign != "=" && sign != "<" && sign != ">" && sign != "<=" && sign != ">=" && sign != "<>")
      refuse();
    const Type& type = keys_[key].type;
    if (!type.isInteger() && !type.isText() && !type.is(TypeKind::Date)) {
      fail("Filtering is supported only on partition keys of type string, date or integer");
    }
    const std::optional<int64_t> number = type.isInteger() ? toInteger(literal) : std::nullopt;
    if (type.isInteger() && !number) refuse();
    return [=, literal = std::move(literal)](const Values& values) {
      const std::optional<int64_t> value = toInteger(values[key]);
      if (number && !value) return false;
      const std::strong_ordering order = number ? *value <=> *number : values[key] <=> literal;
      const char found = order == 0 ? '=' : (order < 0) != isReversed ? '<' : '>';
      return sign.find(found) != std::string::npos;
    };
  }

  std::string_view filter_;
  std::string_view rest_;
  std::string_view token_;
  const std::vector<Column>& keys_;
};

}  // namespace

PartitionTest parsePartitionFilter(std::string_view filter, const std::vector<Column>& keys) {
  return FilterReader(filter, keys).whole();
}

}  // namespace hqlc::server

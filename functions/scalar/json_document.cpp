#include "functions/scalar/json_document.h"

#include <simdjson.h>

#include <algorithm>
#include <charconv>

#include "common/strings.h"
#include "common/values/number_text.h"
#include "common/values/parse.h"
#include "common/values/text.h"
#include "common/values/utf8.h"
#include "functions/scalar/encoding.h"

namespace hqlc::functions {
namespace {

using simdjson::dom::element;
using Kind = simdjson::dom::element_type;
using Text = std::string_view;

/// 1 or 2 if the text begins with the escape of a surrogate pair's first or second half.
int surrogateHalf(Text text) {
  if (text.size() < 6 || !text.starts_with("\\u") || digitValue(text[2]) != 0xD) return 0;
  return digitValue(text[3]) < 8 ? 0 : digitValue(text[3]) < 0xC ? 1 : 2;
}

/// Strict JSON for what Hive also takes: control characters and any escape inside a string,
/// half an emoji, malformed UTF-8, and anything after the root.
std::string repaired(Text json) {
  std::string out;
  bool inString = false;
  int depth = 0;
  for (size_t at = 0; at < json.size();) {
    if (const int half = surrogateHalf(json.substr(at))) {
      const bool isPair = half == 1 && surrogateHalf(json.substr(at + 6)) == 2;
      out += isPair ? json.substr(at, 12) : "?";
      at += isPair ? 12 : 6;
      continue;
    }
    char32_t next = readCharacter(json, at);
    if (inString && next == '\\' && at < json.size()) {
      if (Text("\"\\bfnrtu").find(json[at]) != Text::npos) out += '\\';
      next = readCharacter(json, at);
    } else if (next == '"') {
      inString = !inString;
    }
    if (inString && next < ' ') {
      appendHex(out += "\\u00", json.substr(at - 1, 1), kLowerHex);
      continue;
    }
    appendCharacter(out, next);
    if (!inString && (next == '{' || next == '[')) ++depth;
    if (!inString && (next == '}' || next == ']') && --depth == 0) break;
  }
  return out;
}

void appendJson(std::string& out, element value) {
  const char* separator = "";
  switch (value.type()) {
    case Kind::STRING: return appendJsonString(out, value.get_string().value_unsafe());
    case Kind::INT64: return appendInteger(out, value.get_int64().value_unsafe());
    case Kind::UINT64: return appendPadded(out, value.get_uint64().value_unsafe(), 1);
    case Kind::BIGINT: return void(out += value.get_bigint().value_unsafe());
    case Kind::DOUBLE: return appendDouble(out, value.get_double().value_unsafe());
    case Kind::BOOL: return void(out += value.get_bool().value_unsafe() ? "true" : "false");
    case Kind::NULL_VALUE: return void(out += "null");
    case Kind::ARRAY:
      out += '[';
      for (const element member : simdjson::dom::array(value))
        appendJson(out += std::exchange(separator, ","), member);
      return out.push_back(']');
    case Kind::OBJECT:
      out += '{';
      for (const auto [key, member] : simdjson::dom::object(value)) {
        appendJsonString(out += std::exchange(separator, ","), key);
        appendJson(out += ':', member);
      }
      return out.push_back('}');
  }
}

/// The last value of the key, unless it is null.
[[gnu::always_inline]] inline std::optional<element> fieldOf(element value, const JsonKey& key) {
  if (!value.is_object()) return std::nullopt;
  const simdjson::dom::object object = value.get_object().value_unsafe();
  const auto end = object.end();
  auto found = end;
  for (auto field = object.begin(); field != end; ++field) {
    // Keys are short, so their first word decides. The parser's buffer is padded.
    uint64_t head = 0;
    std::memcpy(&head, field.key_c_str(), sizeof head);
    if (field.key_length() != key.text.size() || (head & key.headMask) != key.head) continue;
    if (key.text.size() <= sizeof head || field.key() == key.text) found = field;
  }
  return found == end || found.value().is_null() ? std::nullopt : std::optional(found.value());
}

/// The bytes lie in a buffer that the next document or value overwrites.
Datum keptText(Text text, Arena& arena) {
  return Datum::ofBytes(text.size() <= StringRef::kInline ? text : arena.copy(text));
}

class Document {
 public:
  Document() { parser_.number_as_string(true); }

  /// Nothing unless the text is an object or an array.
  const std::optional<element>& rootOf(Text json) {
    if (json != text_) parse(json);
    return root_;
  }

  [[gnu::noinline]] void parse(Text json) {
    text_.reserve(json.size() + simdjson::SIMDJSON_PADDING);
    text_ = json;
    parent_.key.reset();
    element root;
    const bool parsed = parser_.parse(text_).get(root) == simdjson::SUCCESS ||
                        parser_.parse(repaired(json)).get(root) == simdjson::SUCCESS;
    root_ = parsed && (root.is_object() || root.is_array()) ? std::optional(root) : std::nullopt;
  }

  [[gnu::always_inline]] Datum textOf(element value, Arena& arena) {
    if (!value.is_string()) return printed(value, arena);
    const Text text = value.get_string().value_unsafe();
    if (text.size() > StringRef::kInline) return Datum::ofBytes(arena.copy(text));
    return {StringRef::fromPadded(text.data(), text.size()), false};
  }

  [[gnu::noinline]] Datum printed(element value, Arena& arena) {
    if (value.is_null()) return {};
    if (value.type() == Kind::INT64) {
      return {integerText(value.get_int64().value_unsafe(), arena), false};
    }
    out_.clear();
    appendJson(out_, value);
    return keptText(out_, arena);
  }

  /// Most paths lead to one value at each step.
  Datum follow(element root, const JsonPath& path, Arena& arena) {
    element value = root;
    for (const JsonPath::Step& step : path.steps) {
      if (step.key) {
        if (value.is_array()) return followMany(root, path, arena);
        const bool isParent = &step == &path.steps.front() && &step != &path.steps.back();
        const std::optional<element> field =
            isParent ? parentOf(root, *step.key) : fieldOf(value, *step.key);
        if (!field) return {};
        value = *field;
      }
      for (const int64_t subscript : step.subscripts) {
        if (subscript == JsonPath::kEveryElement) return followMany(root, path, arena);
        if (value.at(subscript).get(value) != simdjson::SUCCESS) return {};
      }
    }
    return textOf(value, arena);
  }

 private:
  /// Paths that follow each other mostly begin alike, so the last field of the root is remembered.
  [[gnu::always_inline]] std::optional<element> parentOf(element root, const JsonKey& key) {
    // A shorter key has no zero bytes, so its head tells it from any other.
    if (key.text.size() >= sizeof key.head) return fieldOf(root, key);
    if (parent_.key == key.head) return parent_.value;
    const std::optional<element> field = fieldOf(root, key);
    if (field) parent_ = {key.head, *field};
    return field;
  }

  [[gnu::noinline]] Datum followMany(element root, const JsonPath& path, Arena& arena) {
    selected_.assign(1, root);
    isList_ = false;
    for (const JsonPath::Step& step : path.steps) {
      if (step.key) selectKey(*step.key);
      for (const int64_t subscript : step.subscripts) selectElements(subscript);
      if (selected_.empty()) return {};
      if (!step.subscripts.empty()) isList_ = selected_.size() > 1;
    }
    if (!isList_) return textOf(selected_[0], arena);
    out_.clear();
    for (const element value : selected_) appendJson(out_ += out_.empty() ? '[' : ',', value);
    return keptText(out_ += ']', arena);
  }

  void addElements(element array) {
    for (const element member : simdjson::dom::array(array)) next_.push_back(member);
  }

  void advance() {
    selected_.swap(next_);
    next_.clear();
  }

  /// A key of an array is looked up in each element, and the arrays found are joined into one.
  void selectKey(const JsonKey& key) {
    if (!isList_ && !selected_[0].is_array()) {
      const std::optional<element> field = fieldOf(selected_[0], key);
      return field ? void(selected_[0] = *field) : selected_.clear();
    }
    if (!isList_) selectElements(JsonPath::kEveryElement);
    for (const element value : selected_) {
      if (const std::optional<element> field = fieldOf(value, key))
        field->is_array() ? addElements(*field) : next_.push_back(*field);
    }
    advance();
    isList_ = true;
  }

  void selectElements(int64_t subscript) {
    if (std::exchange(isList_, false)) {
      if (subscript == JsonPath::kEveryElement) return;
      if (static_cast<size_t>(subscript) < selected_.size()) next_.push_back(selected_[subscript]);
      return advance();
    }
    for (const element value : selected_) {
      if (!value.is_array()) continue;
      if (subscript == JsonPath::kEveryElement) {
        addElements(value);
      } else if (element member; value.at(subscript).get(member) == simdjson::SUCCESS) {
        next_.push_back(member);
      }
    }
    advance();
  }

  simdjson::dom::parser parser_;
  std::string text_;
  std::optional<element> root_;
  struct {
    std::optional<uint64_t> key;
    element value;
  } parent_;
  /// What the path has reached: several values, or with `isList_` the elements of one made-up
  /// array.
  std::vector<element> selected_;
  bool isList_ = false;
  std::vector<element> next_;
  std::string out_;
};

Document& threadDocument() {
  thread_local Document document;
  return document;
}

/// Hive's keys end at the first other character, so a key in Chinese is never found.
bool isKeyCharacter(char byte) {
  return isDigit(byte) || static_cast<uint8_t>((byte | 0x20) - 'a') < 26 ||
         Text("_-: \t").find(byte) != Text::npos;
}

std::vector<int64_t> subscriptsIn(Text step) {
  std::vector<int64_t> subscripts;
  for (size_t open = step.find('['); open != Text::npos; open = step.find('[', open + 1)) {
    const size_t close = step.find(']', open);
    if (close == Text::npos) break;
    const Text inside = step.substr(open + 1, close - open - 1);
    if (inside == "*") subscripts.push_back(JsonPath::kEveryElement);
    if (const auto index = toInteger(inside); index && isDigit(inside[0]))
      subscripts.push_back(*index);
  }
  return subscripts;
}

}  // namespace

JsonKey::JsonKey(Text key) : text(key) {
  const size_t size = text.copy(reinterpret_cast<char*>(&head), sizeof head);
  std::memset(&headMask, 0xFF, size);
}

JsonPath::JsonPath(Text path) {
  const bool isRootArray = path.starts_with("$[") || path.starts_with("$.[");
  if (!isRootArray && path != "$" && !path.starts_with("$.")) return;
  std::vector<Text> pieces = split(path, '.');
  if (pieces[0] == "$") pieces.erase(pieces.begin());
  for (const Text piece : pieces) {
    Step& step = steps.emplace_back(Step{.subscripts = subscriptsIn(piece)});
    if (isRootArray && steps.size() == 1) continue;
    step.key.emplace(
        Text(piece.begin(), std::find_if_not(piece.begin(), piece.end(), isKeyCharacter)));
    if (step.key->text.empty()) return;
  }
  isValid = true;
}

Datum extractJson(Text json, const JsonPath& path, Arena& arena) {
  if (!path.isValid) return {};
  Document& document = threadDocument();
  const std::optional<element>& root = document.rootOf(json);
  if (!root || (!path.steps.empty() && root->is_object() != path.steps[0].key.has_value()))
    return {};
  return document.follow(*root, path, arena);
}

Datum extractJsonField(Text json, Text key, Arena& arena) {
  Document& document = threadDocument();
  const std::optional<element>& root = document.rootOf(json);
  const std::optional<element> field = root ? fieldOf(*root, JsonKey(key)) : std::nullopt;
  return field ? document.textOf(*field, arena) : Datum();
}

}  // namespace hqlc::functions

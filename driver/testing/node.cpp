#include "driver/testing/node.h"

#include <fmt/format.h>
#include <simdutf.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>

#include "common/strings.h"

namespace hqlc::testing {
namespace {

/// An alias is copied wherever it is used, so a small file can stand for an endless tree.
constexpr size_t kMaxDepth = 100;
constexpr size_t kMaxNodes = 2'000'000;

void requireUtf8(const SourceFile& file) {
  const std::string_view text = file.text();
  const simdutf::result result = simdutf::validate_utf8_with_errors(text.data(), text.size());
  const auto at = static_cast<uint32_t>(std::min(result.count, text.find('\0')));
  if (at < text.size()) refuse({&file, at, at + 1}, "this is not UTF-8; save the file as UTF-8");
}

class YamlReader {
 public:
  /// Takes a whole file, or with `isEmbedded` the place of a text inside one.
  YamlReader(Span origin, bool isEmbedded) : origin_(origin), isEmbedded_(isEmbedded) {}

  Node read(const std::string& text) {
    try {
      const std::vector<YAML::Node> documents = YAML::LoadAll(text);
      if (documents.size() > 1)
        refuse(spanOf(documents[1].Mark(), 1), "expected one YAML document, not several");
      return documents.empty() ? Node{.span = origin_} : convert(documents[0], 0);
    } catch (const YAML::Exception& error) {
      refuse(spanOf(error.mark, 1), "invalid {}: {}", isEmbedded_ ? "JSON" : "YAML", error.msg);
    }
  }

 private:
  Span spanOf(const YAML::Mark& mark, size_t length) const {
    if (isEmbedded_ || mark.is_null()) return origin_;
    const size_t size = origin_.file->text().size();
    const size_t begin = std::min<size_t>(origin_.file->lineStart(1) + mark.pos, size);
    return {origin_.file, static_cast<uint32_t>(begin),
            static_cast<uint32_t>(std::min(begin + length, size))};
  }

  Node convert(const YAML::Node& yaml, size_t depth) {
    const size_t quotes = yaml.Tag() == "!" ? 2 : 0;
    Node node{.span = spanOf(yaml.Mark(), yaml.IsScalar() ? yaml.Scalar().size() + quotes : 1)};
    if (depth > kMaxDepth) refuse(node.span, "values nest more than {} deep", kMaxDepth);
    if (++count_ > kMaxNodes) refuse(node.span, "the file has more than {} values", kMaxNodes);
    if (yaml.IsScalar()) {
      node.kind = Node::Kind::Text;
      node.text = yaml.Scalar();
    } else if (yaml.IsSequence()) {
      node.kind = Node::Kind::List;
      for (const auto& item : yaml) node.items.push_back(convert(item, depth + 1));
    } else if (yaml.IsMap()) {
      node.kind = Node::Kind::Map;
      addEntries(yaml, depth + 1, node);
    }
    return node;
  }

  void addEntries(const YAML::Node& yaml, size_t depth, Node& map) {
    std::set<std::string> seen;
    for (const auto& entry : yaml) {
      const Node& key = map.keys.emplace_back(convert(entry.first, depth));
      if (!seen.insert(textOf(key)).second) refuse(key.span, "'{}' is given twice", key.text);
      Node& value = map.items.emplace_back(convert(entry.second, depth));
      // The parser places a missing value at whatever comes next.
      if (value.is(Node::Kind::Null)) value.span = key.span;
    }
  }

  Span origin_;
  bool isEmbedded_;
  size_t count_ = 0;
};

class CsvReader {
 public:
  CsvReader(const SourceFile& file, char separator)
      : file_(file), text_(file.text()), ends_{separator, '\n', '\r'}, at_(file.lineStart(1)) {}

  Node read() {
    Node rows{.kind = Node::Kind::List, .span = {&file_}};
    while (at_ < text_.size()) {
      if (!take('\n') && !take('\r')) rows.items.push_back(readRow());
    }
    return rows;
  }

 private:
  bool take(char wanted) {
    const bool isNext = at_ < text_.size() && text_[at_] == wanted;
    at_ += isNext ? 1 : 0;
    return isNext;
  }

  Span spanFrom(size_t begin) const {
    return {&file_, static_cast<uint32_t>(begin), static_cast<uint32_t>(at_)};
  }

  Node readRow() {
    const size_t begin = at_;
    Node row{.kind = Node::Kind::List};
    do {
      row.items.push_back(take('"') ? readQuoted() : readPlain());
    } while (take(ends_[0]));
    row.span = spanFrom(begin);
    return row;
  }

  Node readPlain() {
    const size_t begin = at_;
    at_ = std::min(text_.find_first_of(ends_, at_), text_.size());
    const std::string_view cell = text_.substr(begin, at_ - begin);
    if (cell.empty() || cell == "NULL" || cell == "\\N") return {.span = spanFrom(begin)};
    return {.kind = Node::Kind::Text, .text = std::string(cell), .span = spanFrom(begin)};
  }

  Node readQuoted() {
    const size_t begin = at_ - 1;
    std::string cell;
    for (;;) {
      if (at_ == text_.size()) refuse(spanFrom(begin), "this quote is never closed");
      if (take('"')) {
        if (!take('"')) break;
        cell += '"';
      } else if (text_.substr(at_).starts_with("\r\n")) {
        ++at_;
      } else {
        cell += text_[at_++];
      }
    }
    if (at_ < text_.size() && ends_.find(text_[at_]) == std::string::npos) {
      refuse(spanFrom(begin), "expected '{}' after this cell; a quote inside one is written twice",
             ends_[0]);
    }
    return {.kind = Node::Kind::Text, .text = std::move(cell), .span = spanFrom(begin)};
  }

  const SourceFile& file_;
  std::string_view text_;
  /// The separator, then what else ends a cell.
  std::string ends_;
  size_t at_;
};

}  // namespace

const Node* Node::find(std::string_view key) const {
  for (size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].text == key) return &items[i];
  }
  return nullptr;
}

Node parseYaml(const SourceFile& file) {
  requireUtf8(file);
  return YamlReader({&file}, false).read(std::string(file.text()));
}

Node parseEmbedded(const Node& node) { return YamlReader(node.span, true).read(node.text); }

Node parseCsv(const SourceFile& file, char separator) {
  requireUtf8(file);
  return CsvReader(file, separator).read();
}

const std::string& textOf(const Node& node) {
  if (!node.is(Node::Kind::Text)) refuse(node.span, "expected a single value");
  return node.text;
}

void checkKeys(const Node& node, const std::vector<std::string>& known) {
  if (!node.is(Node::Kind::Map)) refuse(node.span, "expected the keys {}", join(known, ", "));
  for (const Node& key : node.keys) {
    if (std::find(known.begin(), known.end(), key.text) == known.end())
      refuseUnknown("key", key, known);
  }
}

void refuseUnknown(std::string_view what, const Node& name, const std::vector<std::string>& known) {
  Diagnostic error{.span = name.span, .message = fmt::format("unknown {} '{}'", what, name.text)};
  if (const auto nearest = closestMatch(name.text, known)) {
    error.help = fmt::format("did you mean '{}'?", *nearest);
  } else if (!known.empty()) {
    error.help = fmt::format("the {}s are {}", what, join(known, ", "));
  }
  throw Error(std::move(error));
}

void throwMistake(Span span, fmt::string_view format, fmt::format_args args) {
  throw Error({.span = span, .message = fmt::vformat(format, args)});
}

}  // namespace hqlc::testing

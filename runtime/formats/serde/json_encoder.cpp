#include <fmt/format.h>
#include <simdutf.h>

#include "common/diagnostic.h"
#include "common/values/nested.h"
#include "common/values/parse.h"
#include "common/values/text.h"
#include "runtime/formats/serde/json.h"

namespace hqlc {
namespace {

void appendQuoted(std::string& out, std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
  out.push_back('"');
  for (const char c : text) {
    if (static_cast<uint8_t>(c) >= ' ' && c != '"' && c != '\\') {
      out.push_back(c);
    } else if (const size_t named = kEscaped.find(c); named != std::string_view::npos) {
      out += {'\\', "\"\\bfnrt"[named]};
    } else {
      out += fmt::format("\\u{:04x}", static_cast<int>(c));
    }
  }
  out.push_back('"');
}

class JsonEncoder : public RowEncoder {
 public:
  explicit JsonEncoder(const FileLayout& layout)
      : RowEncoder(layout), omitsNulls_(isOpenX(layout)) {
    for (const Column& column : layout.columns) {
      appendQuoted(keys_.emplace_back(), jsonKeyOf(layout, column.name));
      keys_.back().push_back(':');
    }
  }

  void encode(const Datum* row, std::string& out) override {
    out.push_back('{');
    for (size_t index = 0; index < keys_.size(); ++index) {
      if (omitsNulls_ && row[index].isNull) continue;
      if (out.back() != '{') out.push_back(',');
      const size_t start = out.size();
      out += keys_[index];
      appendValue(out, layout_.columns[index].type, row[index]);
      if (!simdutf::validate_utf8(out.data() + start, out.size() - start)) {
        fail(
            "column '{}' has bytes that are not UTF-8, which JSON cannot hold; write their "
            "base64()",
            layout_.columns[index].name);
      }
    }
    out.push_back('}');
  }

 private:
  void appendValue(std::string& out, const Type& type, const Datum& value) {
    if (value.isNull) return void(out += "null");
    if (type.isNested()) return appendNested(out, type, NestedView(value));
    const std::string_view text = textOf(type, value);
    // JSON has no numbers for NaN and Infinity.
    const bool isBare = type.is(TypeKind::Boolean) || (type.isNumeric() && isDigit(text.back()));
    isBare ? void(out += text) : appendQuoted(out, text);
  }

  void appendNested(std::string& out, const Type& type, const NestedView& members) {
    const bool isArray = type.is(TypeKind::Array);
    const bool hasPairs = type.is(TypeKind::Map) || type.is(TypeKind::Union);
    out.push_back(isArray ? '[' : '{');
    for (uint32_t index = 0; index < members.size(); ++index) {
      if (index > 0) out.push_back(',');
      if (hasPairs) {
        const Type& key = memberType(type, members, index);
        appendQuoted(out, members.isNull(index) ? "null" : textOf(key, members.at(index, key)));
        ++index;
      } else if (!isArray) {
        appendQuoted(out, jsonKeyOf(layout_, type.fields()[index].name));
      }
      if (!isArray) out.push_back(':');
      const Type& member = memberType(type, members, index);
      appendValue(out, member, members.at(index, member));
    }
    out.push_back(isArray ? ']' : '}');
  }

  std::string_view textOf(const Type& type, const Datum& value) {
    text_.clear();
    appendText(text_, type, value);
    return text_;
  }

  bool omitsNulls_;
  std::vector<std::string> keys_;
  std::string text_;
};

}  // namespace

bool isOpenX(const FileLayout& layout) { return layout.storage.serde.starts_with("org.openx."); }

std::string jsonKeyOf(const FileLayout& layout, const std::string& name) {
  if (!isOpenX(layout)) return name;
  return std::string(lookup(layout.properties, "mapping." + name).value_or(name));
}

std::unique_ptr<RowEncoder> makeJsonEncoder(const FileLayout& layout) {
  return std::make_unique<JsonEncoder>(layout);
}

}  // namespace hqlc

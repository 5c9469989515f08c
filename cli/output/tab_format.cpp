#include "cli/output/tab_format.h"

#include <algorithm>
#include <charconv>

#include "common/values/text.h"

namespace hqlc::cli {
namespace {

enum class CellKind : uint8_t { Bytes, Int32, Int64, Other };

CellKind cellKindOf(const Type& type) {
  if (type.is(TypeKind::String) || type.is(TypeKind::Varchar)) return CellKind::Bytes;
  if (type.isInteger()) return type.is(TypeKind::BigInt) ? CellKind::Int64 : CellKind::Int32;
  return CellKind::Other;
}

/// Writes into a small buffer that is appended whole, which is far cheaper than appending each
/// value.
class TextCursor {
 public:
  explicit TextCursor(std::string& out) : out_(out) {}

  void put(char c) { *at_++ = c; }
  void put(std::string_view text) {
    if (text.size() > kCellBytes) {
      flush();
      out_.append(text);
    } else {
      at_ = std::copy(text.begin(), text.end(), at_);
    }
  }
  void put(const StringRef& text) {
    if (!text.isInline()) return put(text.view());
    std::memcpy(at_, text.data(), StringRef::kInline);
    at_ += text.size();
  }
  template <typename Integer>
  void putInteger(Integer value) {
    at_ = std::to_chars(at_, at_ + kCellBytes, value).ptr;
  }
  /// Leaves room for one cell and its separator.
  void makeRoom() {
    if (at_ > buffer_ + kBufferBytes - kCellBytes - 1) flush();
  }
  void flush() {
    out_.append(buffer_, at_ - buffer_);
    at_ = buffer_;
  }

 private:
  static constexpr size_t kBufferBytes = 16384;
  static constexpr size_t kCellBytes = 1024;

  std::string& out_;
  char buffer_[kBufferBytes];
  char* at_ = buffer_;
};

void escapeLineBreaks(std::string& text) {
  for (size_t at = text.find_first_of("\r\n"); at != std::string::npos;
       at = text.find_first_of("\r\n", at)) {
    text.replace(at, 1, text[at] == '\n' ? "\\n" : "\\r");
  }
}

struct TabFormat {
  void operator()(std::string& out, const Batch& batch) const {
    TextCursor cursor(out);
    std::string scratch;
    for (uint32_t row = 0; row < batch.rows; ++row) {
      for (size_t i = 0; i < kinds.size(); ++i) {
        cursor.makeRoom();
        putCell(cursor, i, batch.columns[i], row, scratch);
        cursor.put(i + 1 < kinds.size() ? '\t' : '\n');
      }
    }
    cursor.flush();
  }

  void putCell(TextCursor& cursor, size_t column, const Vector& values, uint32_t row,
               std::string& scratch) const {
    if (values.nulls[row] != 0) return cursor.put(nullText);
    switch (kinds[column]) {
      case CellKind::Bytes: return cursor.put(values.as<StringRef>()[row]);
      case CellKind::Int32: return cursor.putInteger(values.as<int32_t>()[row]);
      case CellKind::Int64: return cursor.putInteger(values.as<int64_t>()[row]);
      case CellKind::Other: break;
    }
    scratch.clear();
    appendText(scratch, types[column], values.at(row, types[column].width()));
    if (escapesLineBreaks) escapeLineBreaks(scratch);
    cursor.put(scratch);
  }

  std::vector<Type> types;
  std::vector<CellKind> kinds;
  std::string_view nullText;
  bool escapesLineBreaks = false;
};

}  // namespace

std::string tabHeader(const ResultSchema& schema, const Settings& settings) {
  std::string header;
  if (!schema.hasHeader || !settings.flag("hive.cli.print.header")) return header;
  for (const ResultColumn& column : schema.columns) header += column.name + '\t';
  header.back() = '\n';
  return header;
}

BatchFormat tabFormat(const ResultSchema& schema, const Settings& settings) {
  TabFormat format{.nullText = schema.isListing ? " " : "NULL",
                   .escapesLineBreaks = settings.flag("hive.cli.print.escape.crlf")};
  for (const ResultColumn& column : schema.columns) {
    format.types.push_back(column.type);
    format.kinds.push_back(format.escapesLineBreaks ? CellKind::Other : cellKindOf(column.type));
  }
  return format;
}

}  // namespace hqlc::cli

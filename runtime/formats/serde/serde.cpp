#include "runtime/formats/serde/serde.h"

#include "common/diagnostic.h"
#include "runtime/formats/row_format.h"
#include "runtime/formats/serde/csv.h"
#include "runtime/formats/serde/json.h"
#include "runtime/formats/serde/lazy_binary.h"
#include "runtime/formats/serde/lazy_simple.h"
#include "runtime/formats/serde/regex.h"

namespace hqlc {
namespace {

[[noreturn]] void failUnsupported(const Storage& storage) {
  if (serdeKindOf(storage.serde) == SerdeKind::Unknown) {
    fail("the SerDe {} is not supported: hqlc runs no Java code", storage.serde);
  }
  fail("the SerDe {} does not go with the input format {}", storage.serde, storage.inputFormat);
}

}  // namespace

void RowEncoder::encodeLines(const Batch& batch, Selection rows, std::string& out) {
  const bool isStrict = isStrictText(layout_);
  forEachRow(layout_.columns, batch, rows, [&](const Datum* row) {
    const size_t start = out.size();
    encode(row, out);
    if (isStrict && std::min(out.find('\n', start), out.find('\r', start)) != std::string::npos) {
      fail(
          "a value has a line break, which would split its row in two; store the table in another "
          "format, or set hqlc.strict.text=false to write it as Hive does");
    }
    out.push_back('\n');
  });
}

std::unique_ptr<RowDecoder> makeRowDecoder(const FileLayout& layout,
                                           const std::vector<Column>& columns,
                                           const std::vector<uint32_t>& wanted) {
  switch (serdeKindOf(layout.storage.serde)) {
    case SerdeKind::LazySimple:
    case SerdeKind::MultiDelimit: return makeLazySimpleDecoder(layout, columns, wanted);
    case SerdeKind::Csv: return makeCsvDecoder(layout, columns, wanted);
    case SerdeKind::Regex: return makeRegexDecoder(layout, columns, wanted);
    case SerdeKind::Json: return makeJsonDecoder(layout, columns, wanted);
    case SerdeKind::LazyBinary: return makeLazyBinaryDecoder(columns, wanted);
    default: failUnsupported(layout.storage);
  }
}

std::unique_ptr<RowEncoder> makeRowEncoder(const FileLayout& layout) {
  switch (serdeKindOf(layout.storage.serde)) {
    case SerdeKind::LazySimple:
    case SerdeKind::MultiDelimit: return makeLazySimpleEncoder(layout);
    case SerdeKind::Csv: return makeCsvEncoder(layout);
    case SerdeKind::Regex: return makeRegexEncoder(layout);
    case SerdeKind::Json: return makeJsonEncoder(layout);
    case SerdeKind::LazyBinary: return makeLazyBinaryEncoder(layout);
    default: failUnsupported(layout.storage);
  }
}

}  // namespace hqlc

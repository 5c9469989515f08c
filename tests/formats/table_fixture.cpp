#include "formats/table_fixture.h"

#include <unistd.h>

#include <cstdio>
#include <numeric>

#include "common/diagnostic.h"
#include "common/strings.h"
#include "common/values/calendar.h"
#include "common/values/decimal.h"
#include "common/values/nested.h"
#include "common/values/text.h"
#include "runtime/formats/columnar/columnar_file.h"

namespace hqlc::fixture {
namespace {

struct StringOutput : OutputStream {
  void write(std::string_view more) override { bytes += more; }
  std::string bytes;
};

class RandomValues {
 public:
  RandomValues(std::mt19937& random, const ValueLimits& limits)
      : random_(random), limits_(limits) {}

  Datum make(const Type& type, bool mayBeBlank = true) {
    using enum TypeKind;
    if (mayBeBlank && limits_.hasNulls && below(8) == 0) return {};
    if (type.isNested()) return nested(type, mayBeBlank);
    switch (type.kind()) {
      case Boolean: return Datum::of(below(2) == 0);
      case TinyInt: return integerDatum(integer(8));
      case SmallInt: return integerDatum(integer(16));
      case Int: return integerDatum(integer(32));
      case BigInt: return integerDatum(integer(64));
      case Float: return Datum::of(static_cast<float>(floating()));
      case Double: return Datum::of(floating());
      case Decimal:
        return integerDatum(Int128{integer(64)} * integer(63) %
                            powerOfTen(1 + below(type.precision())));
      case Date: return integerDatum(day());
      case Timestamp: {
        const int64_t nanos = below(2) * below(kNanosPerSecond);
        return integerDatum(makeTimestamp(day() * kSecondsPerDay + below(kSecondsPerDay),
                                          nanos - nanos % limits_.nanosStep));
      }
      default: return text(type, mayBeBlank && limits_.hasEmptyBytes);
    }
  }

 private:
  int64_t below(int64_t bound) { return static_cast<int64_t>(random_() % bound); }
  /// Of any length, the extremes included.
  int64_t integer(int bits) {
    const auto any = static_cast<int64_t>(uint64_t{random_()} << 32 | random_());
    if (below(20) == 0) return (any < 0 ? INT64_MIN : INT64_MAX) >> (64 - bits);
    return any >> (64 - bits + below(bits));
  }
  double floating() {
    return below(50) == 0
               ? -std::numeric_limits<double>::infinity()
               : static_cast<double>(integer(60)) / static_cast<double>(powerOfTen(below(12)));
  }
  /// In the years 1 to 9999, but not among the ten days that the Julian calendar lacks.
  int64_t day() {
    return below(10) == 0 ? -719'000 + below(500'000)
                          : -100'000 + below(below(2) == 0 ? 130'000 : 3'000'000);
  }

  Datum text(const Type& type, bool mayBeEmpty) {
    std::string bytes;
    for (int64_t size = below(below(4) == 0 ? 40 : 14); size > 0; --size) {
      bytes +=
          below(12) == 0 ? "é中" : std::string(1, limits_.letters[below(limits_.letters.size())]);
    }
    return parseText(type, arena_.copy(mayBeEmpty ? bytes : "x" + bytes));
  }

  Datum nested(const Type& type, bool mayBeEmpty) {
    NestedBuilder builder;
    const auto add = [&](const Type& member) {
      builder.add(make(member, limits_.hasBlankMembers), member);
    };
    if (type.is(TypeKind::Struct)) {
      for (const Field& field : type.fields()) add(field.type);
    } else if (type.is(TypeKind::Union)) {
      const auto tag = static_cast<int32_t>(below(type.fields().size()));
      builder.add(Datum::of(tag), Physical::Int32);
      builder.add(make(type.fields()[tag].type, false), type.fields()[tag].type);
    } else {
      for (int64_t count = below(4) * below(5) + (mayBeEmpty ? 0 : 1); count > 0; --count) {
        if (type.is(TypeKind::Map)) {
          builder.add(parseText(type.key(), std::to_string(count)), type.key());
        }
        add(type.fields().back().type);
      }
    }
    return builder.finish(arena_);
  }

  std::mt19937& random_;
  const ValueLimits& limits_;
  Arena arena_;
};

}  // namespace

std::vector<Column> columnsOf(std::string_view fields) {
  const Type type = Type::parse("struct<" + std::string(fields) + ">").value();
  std::vector<Column> columns;
  for (const Field& field : type.fields()) columns.push_back({field.name, field.type});
  return columns;
}

TestTable::TestTable(const TableSpec& spec) : columns_(columnsOf(spec.columns)) {
  for (const auto& [key, value] : spec.settings) settings_.set(key, value);
  FileLayout layout{storageOfFormat(spec.storedAs), columns_, spec.properties, &settings_};
  layout.storage.columns = spec.storedColumns.empty() ? columns_ : columnsOf(spec.storedColumns);
  if (!spec.serde.empty()) layout.storage.serde = spec.serde;
  layout.localPath = [](std::string_view uri) { return std::string(uri); };
  layout.warn = [this](std::string message) { warnings.push_back(std::move(message)); };
  format_ = makeFileFormat(std::move(layout));
  const std::string extension = format_->fileExtension();
  path_ = P_tmpdir "/hqlc-table-XXXXXX" + extension;
  close(mkstemps(path_.data(), static_cast<int>(extension.size())));
}

TestTable::~TestTable() { unlink(path_.c_str()); }

std::string TestTable::encode(const std::vector<Row>& rows) const {
  StringOutput out;
  const std::unique_ptr<FileWriter> writer = format_->writer(out);
  for (size_t first = 0; first < rows.size(); first += kBatchRows) {
    Batch batch{{}, static_cast<uint32_t>(std::min<size_t>(kBatchRows, rows.size() - first))};
    std::vector<VectorBuffer> buffers;
    for (size_t column = 0; column < columns_.size(); ++column) {
      const VectorBuffer& buffer = buffers.emplace_back(columns_[column].type.width());
      for (uint32_t row = 0; row < batch.rows; ++row)
        buffer.set(row, rows[first + row][column].datum());
      batch.columns.push_back(buffer.vector());
    }
    writer->write(batch, Selection::all(batch.rows));
    if (first == 0) writer->flush();
  }
  writer->finish();
  return out.bytes;
}

FileInfo TestTable::save(std::string_view bytes) {
  unlink(path_.c_str());  // Truncating it instead would make the file system wait for the disk.
  FILE* file = std::fopen(path_.c_str(), "wbx");
  std::fwrite(bytes.data(), 1, bytes.size(), file);
  std::fclose(file);
  return {path_, bytes.size()};
}

std::vector<Row> TestTable::read(std::string_view bytes, std::vector<uint32_t> wanted) {
  if (wanted.empty()) {
    wanted.resize(columns_.size());
    std::iota(wanted.begin(), wanted.end(), 0);
  }
  const std::unique_ptr<DataFile> file = format_->open(save(bytes));
  const std::unique_ptr<FileReader> reader = format_->reader({wanted});
  std::vector<Row> rows;
  for (size_t split = 0; split < file->splitCount(); ++split) {
    reader->start(*file, split);
    while (const uint32_t count = reader->nextBatch()) {
      const size_t first = rows.size();
      rows.resize(first + count);
      for (const uint32_t column : wanted) {
        const Type& type = columns_[column].type;
        const ColumnData data = reader->read(column, Selection::all(count));
        for (uint32_t row = 0; row < count; ++row) {
          rows[first + row].emplace_back(type, datumAt(data, row, type.width()));
        }
      }
    }
  }
  return rows;
}

Lines TestTable::readText(std::string_view bytes) {
  Lines lines;
  for (const Row& row : read(bytes)) {
    Lines cells;
    for (const Value& value : row) cells.push_back(toText(value));
    lines.push_back(join(cells, "|"));
  }
  return lines;
}

std::string errorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

std::vector<Row> randomRows(std::mt19937& random, const std::vector<Column>& columns, size_t count,
                            const ValueLimits& limits) {
  RandomValues values(random, limits);
  std::vector<Row> rows(count);
  for (Row& row : rows) {
    for (const Column& column : columns) row.emplace_back(column.type, values.make(column.type));
  }
  return rows;
}

std::vector<FormatCase> rowFormatCases() {
  const std::string flat =
      "b:boolean,ti:tinyint,si:smallint,i:int,bi:bigint,f:float,d:double,whole:decimal(18,0),"
      "cents:decimal(12,2),fine:decimal(18,17),wide:decimal(38,10),s:string,vc:varchar(9),"
      "c:char(9),day:date,ts:timestamp";
  const std::string all = flat +
                          ",bin:binary,list:array<string>,dict:map<string,array<decimal(5,1)>>,"
                          "pairs:array<struct<n:int,at:timestamp,m:map<string,char(3)>>>,u:"
                          "uniontype<int,string,array<date>>";
  const auto packed = [](const std::string& codec, const std::string& type = "RECORD") {
    return Properties{
        {"hive.exec.compress.output", "true"},
        {"mapred.output.compression.type", type},
        {"mapred.output.compression.codec", "org.apache.hadoop.io.compress." + codec + "Codec"}};
  };
  const ValueLimits text{.hasBlankMembers = false};
  const ValueLimits anyByte{.letters = "ab\\,:\n\r\1\2\3\4\"nN"};
  std::vector<FormatCase> cases = {
      {"text", {all}, text},
      {"text-flat", {flat}, text},
      {"text-escaped",
       {all, {{"field.delim", ","}, {"escape.delim", "\\"}, {"serialization.escape.crlf", "true"}}},
       {.letters = anyByte.letters, .hasBlankMembers = false}},
      {"text-gbk", {all, {{"serialization.encoding", "GBK"}}}, text},
      {"text-utf16", {flat, {{"serialization.encoding", "UTF-16"}}}, text},
      {"multi-delimit",
       {all, {{"field.delim", "<~>"}}, "org.apache.hadoop.hive.serde2.MultiDelimitSerDe"},
       text},
      {"csv", {"a:string,b:string,c:string", {}, serdes::kOpenCsv}, {.hasNulls = false}},
      {"json", {all, {}, serdes::kJson}, anyByte},
      {"json-openx", {all, {}, "org.openx.data.jsonserde.JsonSerDe"}, anyByte},
      {"sequence", {all, {}, "", "SEQUENCEFILE"}, text},
      {"sequence-record", {all, {}, "", "SEQUENCEFILE", packed("Default")}, text},
      {"sequence-block", {all, {}, "", "SEQUENCEFILE", packed("Snappy", "BLOCK")}, text},
      {"sequence-binary", {all, {}, serdes::kLazyBinary, "SEQUENCEFILE"}, anyByte},
      {"rc-text", {all, {}, serdes::kColumnar, "RCFILE"}, text},
      {"rc-binary", {all, {}, "", "RCFILE"}, {.hasEmptyBytes = false}},
      {"rc-gzip", {all, {}, serdes::kColumnar, "RCFILE", packed("Gzip")}, text},
  };
  for (const std::string codec : {"Default", "Gzip", "BZip2", "Snappy", "Lz4", "ZStandard"}) {
    cases.push_back({"text-" + toLower(codec), {flat, {}, "", "TEXTFILE", packed(codec)}, text});
  }
  for (const std::string codec : {"null", "deflate", "snappy", "bzip2", "zstandard"}) {
    const Properties settings = {{"hive.exec.compress.output", "true"},
                                 {"avro.output.codec", codec}};
    cases.push_back({"avro-" + codec, {all, {}, "", "AVRO", settings}, {.nanosStep = 1'000'000}});
  }
  return cases;
}

}  // namespace hqlc::fixture

#include "runtime/formats/hadoop/rc_file.h"

#include "common/strings.h"
#include "runtime/formats/hadoop/container.h"
#include "runtime/formats/hadoop/writable.h"
#include "runtime/formats/serde/lazy_binary.h"
#include "runtime/formats/serde/lazy_simple.h"

namespace hqlc {
namespace {

constexpr std::string_view kMagic = "RCF\1";
constexpr std::string_view kColumnCountKey = "hive.io.rcfile.column.number";
constexpr size_t kGroupBytes = 4 << 20;
/// An empty binary cell is NULL, so an empty STRING is this byte, which is not UTF-8.
constexpr std::string_view kEmptyString = "\xBF";

/// Spells cells as the table's SerDe does.
class Cells {
 public:
  explicit Cells(const FileLayout& layout)
      : isBinary_(serdeKindOf(layout.storage.serde) == SerdeKind::LazyBinaryColumnar),
        options_(layout),
        parser_(options_),
        printer_(options_) {
    if (!isBinary_ && serdeKindOf(layout.storage.serde) != SerdeKind::Columnar) {
      fail("an RCFile needs ColumnarSerDe or LazyBinaryColumnarSerDe, not {}",
           layout.storage.serde);
    }
  }

  Datum parse(const Type& type, std::string_view cell, Arena& arena) {
    if (!isBinary_) return parser_.parse(type, cell, arena);
    if (cell.empty()) return {};
    if (type.is(TypeKind::String) && cell == kEmptyString) return Datum::ofBytes("");
    return binaryParser_.parse(type, cell, arena);
  }

  void append(std::string& out, const Column& column, const Datum& value) {
    if (!isBinary_) return printer_.append(out, column, value, "");
    if (value.isNull) return;
    const size_t start = out.size();
    appendLazyBinary(out, column.type, value);
    if (out.size() > start) return;
    if (column.type.is(TypeKind::String)) {
      out += kEmptyString;
    } else if (column.type.is(TypeKind::Binary) || options_.isStrict) {
      fail("LazyBinaryColumnarSerDe cannot tell the empty {} in column '{}' from NULL; use {}",
           column.type.toString(), column.name, serdes::kColumnar);
    }
  }

 private:
  bool isBinary_;
  const LazySimpleOptions options_;
  LazySimpleParser parser_;
  LazySimplePrinter printer_;
  LazyBinaryParser binaryParser_;
};

struct RcFile : SyncedFile {
  explicit RcFile(const FileInfo& file) : SyncedFile(file) {
    SyncedInput input;
    input.startFile(file);
    const std::string magic(input.take(kMagic.size()));
    // The first RCFiles had SequenceFile's header.
    const bool isOld = magic == "SEQ\6" && takeSized(input).ends_with("RCFile$KeyBuffer");
    if (magic != kMagic && !isOld) fail("it is not an RCFile");
    if (isOld) takeSized(input);
    const bool isCompressed = input.take(isOld ? 2 : 1)[0] != 0;
    const Properties metadata = takeHeaderEnd(input, isCompressed, *this);
    const auto count = toInteger(lookup(metadata, kColumnCountKey).value_or(""));
    if (!count || *count < 0) failDamaged("the header has no number of columns");
    columnCount = *count;
  }

  uint64_t columnCount = 0;
};

/// One column of a group. Its lengths are run-length coded: ~n repeats the last one n times.
struct ColumnCursor {
  std::string_view next() {
    if (repeats == 0) {
      const int64_t code = readVLong(lengths);
      repeats = code < 0 ? ~code : 1;
      if (code >= 0) length = code;
    }
    --repeats;
    return cells.bytes(length);
  }

  Block buffer;
  ByteReader lengths;
  ByteReader cells;
  uint64_t length = 0;
  uint64_t repeats = 0;
};

class RcReader : public RowReader {
 public:
  RcReader(const FileLayout& layout, const std::vector<uint32_t>& wanted)
      : RowReader(layout.storage.columns, wanted),
        columns_(layout.storage.columns),
        wanted_(wanted),
        cells_(layout),
        cursors_(wanted.size()) {}

 private:
  void startSplit(const RowFile& file, size_t split) override {
    file_ = &static_cast<const RcFile&>(file);
    input_.startSplit(*file_, split);
    leftInGroup_ = 0;
  }

  bool nextRow(Datum* row, Arena& arena) override {
    while (leftInGroup_ == 0) {
      if (!nextGroup()) return false;
    }
    --leftInGroup_;
    for (size_t index = 0; index < present_; ++index) {
      ColumnCursor& cursor = cursors_[index];
      row[wanted_[index]] = cells_.parse(columns_[wanted_[index]].type, cursor.next(), arena);
      if (leftInGroup_ == 0 && !cursor.cells.atEnd()) failDamaged("a column outlasts its group");
    }
    return true;
  }

  int64_t position() const override { return static_cast<int64_t>(position_); }

  bool nextGroup() {
    position_ = input_.position();
    const std::optional<uint32_t> length = takeRecordLength(input_);
    if (!length) return false;
    const uint32_t keyLength = takeInt(input_);
    ByteReader key(decompress(file_->codec, input_.take(takeInt(input_)), keyBuffer_));
    if (key.remaining() != keyLength) failDamaged("a group's key has the wrong length");
    ByteReader values(input_.take(uint64_t{*length} - keyLength));
    leftInGroup_ = readVLong(key);
    if (leftInGroup_ > INT32_MAX) failDamaged("a group has too many rows");
    present_ = 0;
    for (uint64_t column = 0; column < file_->columnCount; ++column) {
      const std::string_view stored = values.bytes(readVLong(key));
      readVLong(key);  // The length once decompressed.
      const std::string_view lengths = readSized(key);
      if (present_ < wanted_.size() && wanted_[present_] == column) {
        startColumn(cursors_[present_++], stored, lengths);
      }
    }
    return true;
  }

  void startColumn(ColumnCursor& cursor, std::string_view stored, std::string_view lengths) const {
    const bool isPlain = file_->codec == Codec::None || stored.empty();
    cursor.cells = ByteReader(isPlain ? stored : decompress(file_->codec, stored, cursor.buffer));
    cursor.lengths = ByteReader(lengths);
    cursor.length = cursor.repeats = 0;
  }

  const std::vector<Column>& columns_;
  std::vector<uint32_t> wanted_;
  Cells cells_;
  const RcFile* file_ = nullptr;
  SyncedInput input_;
  uint64_t position_ = 0;
  uint64_t leftInGroup_ = 0;
  Block keyBuffer_;
  /// One for each wanted column; the file has the first `present_` of them.
  std::vector<ColumnCursor> cursors_;
  size_t present_ = 0;
};

struct ColumnBuffer {
  void addLength(size_t size) {
    if (!lengths.empty() && size == length) return static_cast<void>(++repeats);
    endRun();
    appendVLong(lengths, static_cast<int64_t>(size));
    length = size;
  }
  void endRun() {
    if (repeats > 0) appendVLong(lengths, ~std::exchange(repeats, 0));
  }

  std::string cells;
  std::string lengths;
  size_t length = 0;
  int64_t repeats = 0;
};

class RcWriter : public FileWriter {
 public:
  RcWriter(const FileLayout& layout, OutputStream& out)
      : columns_(layout.columns),
        cells_(layout),
        codec_(outputCodec(*layout.settings)),
        out_(out),
        buffers_(columns_.size()) {
    std::string header(kMagic);
    header.push_back(codec_.codec != Codec::None ? 1 : 0);
    appendHeaderEnd(header, codec_,
                    {{std::string(kColumnCountKey), std::to_string(columns_.size())}}, marker_);
    out_.write(header);
  }

  void write(const Batch& batch, Selection rows) override {
    for (size_t index = 0; index < columns_.size(); ++index) {
      ColumnBuffer& buffer = buffers_[index];
      const size_t width = columns_[index].type.width();
      for (const uint32_t row : rows) {
        const size_t start = buffer.cells.size();
        cells_.append(buffer.cells, columns_[index], batch.columns[index].at(row, width));
        buffer.addLength(buffer.cells.size() - start);
      }
    }
    rows_ += rows.count;
    if (bufferedBytes() >= kGroupBytes || rows_ >= kGroupBytes) flush();
  }

  size_t bufferedBytes() const override {
    size_t bytes = 0;
    for (const ColumnBuffer& buffer : buffers_)
      bytes += buffer.cells.size() + buffer.lengths.size();
    return bytes;
  }

  void flush() override {
    if (rows_ == 0) return;
    std::string key;
    std::string values;
    appendVLong(key, static_cast<int64_t>(std::exchange(rows_, 0)));
    for (ColumnBuffer& buffer :
         std::exchange(buffers_, std::vector<ColumnBuffer>(columns_.size()))) {
      const size_t start = values.size();
      compress(codec_.codec, buffer.cells, values);
      appendVLong(key, static_cast<int64_t>(values.size() - start));
      appendVLong(key, static_cast<int64_t>(buffer.cells.size()));
      buffer.endRun();
      appendSized(key, buffer.lengths);
    }
    if (key.size() + values.size() > INT32_MAX) fail("an RCFile's row group cannot pass 2 GB");
    writeGroup(key, values);
  }

  void finish() override { flush(); }

 private:
  void writeGroup(std::string_view key, std::string_view values) {
    std::string packedKey;
    compress(codec_.codec, key, packedKey);
    std::string head;
    if (std::exchange(hasGroups_, true)) appendMarker(head, marker_);
    appendBig<uint32_t>(head, key.size() + values.size());
    appendBig<uint32_t>(head, key.size());
    appendBig<uint32_t>(head, packedKey.size());
    out_.write(head + packedKey);
    out_.write(values);
  }

  const std::vector<Column>& columns_;
  Cells cells_;
  HadoopCodec codec_;
  OutputStream& out_;
  const std::string marker_ = randomSyncMarker();
  std::vector<ColumnBuffer> buffers_;
  size_t rows_ = 0;
  bool hasGroups_ = false;
};

class RcFormat : public RowFormat {
 public:
  using RowFormat::RowFormat;

  std::unique_ptr<DataFile> open(const FileInfo& file) const override {
    return namingFile(file.path, [&] { return std::make_unique<RcFile>(file); });
  }
  std::unique_ptr<FileWriter> writer(OutputStream& out) const override {
    return std::make_unique<RcWriter>(layout(), out);
  }
  void checkLoadable(const FileInfo& file) const override {
    requireContainer(file, Container::RcFile);
  }

 private:
  std::unique_ptr<FileReader> storedReader(const std::vector<uint32_t>& wanted) const override {
    return std::make_unique<RcReader>(layout(), wanted);
  }
};

}  // namespace

std::unique_ptr<FileFormat> makeRcFormat(FileLayout layout) {
  return std::make_unique<RcFormat>(std::move(layout));
}

}  // namespace hqlc

#include "runtime/formats/hadoop/sequence_file.h"

#include "common/strings.h"
#include "runtime/formats/hadoop/container.h"
#include "runtime/formats/hadoop/writable.h"
#include "runtime/formats/serde/serde.h"
#include "runtime/formats/serde/transcoder.h"

namespace hqlc {
namespace {

constexpr std::string_view kMagic = "SEQ\6";
constexpr std::string_view kTextClass = "org.apache.hadoop.io.Text";
constexpr std::string_view kBytesClass = "org.apache.hadoop.io.BytesWritable";
/// The key that Hive writes: a BytesWritable of length 0.
constexpr std::string_view kEmptyKey("\0\0\0\0", 4);

struct SequenceFile : SyncedFile {
  explicit SequenceFile(const FileInfo& file) : SyncedFile(file) {
    SyncedInput input;
    input.startFile(file);
    if (input.take(kMagic.size()) != kMagic) fail("it is not a SequenceFile of version 6");
    takeSized(input);
    const std::string_view valueClass = takeSized(input);
    holdsText = valueClass == kTextClass;
    if (!holdsText && valueClass != kBytesClass) {
      fail("its values are of the class {}, not Text or BytesWritable", valueClass);
    }
    const bool isCompressed = input.take(1)[0] != 0;
    hasBlocks = input.take(1)[0] != 0;
    takeHeaderEnd(input, isCompressed, *this);
  }

  bool holdsText = true;
  bool hasBlocks = false;
};

class SequenceReader : public RowReader {
 public:
  SequenceReader(const FileLayout& layout, const std::vector<uint32_t>& wanted)
      : RowReader(layout.storage.columns, wanted),
        decoder_(makeRowDecoder(layout, layout.storage.columns, wanted)),
        transcoder_(transcoderOf(layout, /*toWrite=*/false)) {}

 private:
  void startSplit(const RowFile& file, size_t split) override {
    file_ = &static_cast<const SequenceFile&>(file);
    input_.startSplit(*file_, split);
    passedMarker_ = split > 0;
    leftInBlock_ = 0;
  }

  bool nextRow(Datum* row, Arena& arena) override {
    while (const auto value = file_->hasBlocks ? nextOfBlock() : nextRecord()) {
      ByteReader reader(*value);
      std::string_view record =
          file_->holdsText ? readSized(reader) : reader.bytes(reader.big<uint32_t>());
      if (!reader.atEnd()) failDamaged("a value is shorter than its record");
      if (transcoder_) record = transcoder_->converted(record);
      if (decoder_->decode(record, row, arena)) return true;
    }
    return false;
  }

  int64_t position() const override { return static_cast<int64_t>(position_); }

  std::optional<std::string_view> nextRecord() {
    position_ = input_.position();
    const std::optional<uint32_t> length = takeRecordLength(input_);
    if (!length) return std::nullopt;
    const uint32_t keyLength = takeInt(input_);
    ByteReader record(input_.take(*length));
    record.skip(keyLength);
    if (file_->codec == Codec::None) return record.rest();
    return decompress(file_->codec, record.rest(), valueBuffer_);
  }

  std::optional<std::string_view> nextOfBlock() {
    while (leftInBlock_ == 0) {
      if (!nextBlock()) return std::nullopt;
    }
    const std::string_view value = values_.bytes(readVLong(lengths_));
    if (--leftInBlock_ == 0 && !values_.atEnd()) failDamaged("a block has more values than rows");
    return value;
  }

  bool nextBlock() {
    position_ = input_.position();
    if (!std::exchange(passedMarker_, false)) {
      if (input_.atEnd()) return false;
      if (takeInt(input_) != kMarkerEscape) failDamaged("a sync marker is missing");
      input_.passMarker();
    }
    if (input_.leftSplit()) return false;
    leftInBlock_ = input_.takeNumber(readVLong);
    takeSized(input_);  // The keys' lengths, then the keys.
    takeSized(input_);
    lengths_ = ByteReader(decompress(file_->codec, takeSized(input_), lengthBuffer_));
    values_ = ByteReader(decompress(file_->codec, takeSized(input_), valueBuffer_));
    return true;
  }

  std::unique_ptr<RowDecoder> decoder_;
  std::unique_ptr<Transcoder> transcoder_;
  const SequenceFile* file_ = nullptr;
  SyncedInput input_;
  uint64_t position_ = 0;
  bool passedMarker_ = false;
  uint64_t leftInBlock_ = 0;
  Block lengthBuffer_;
  Block valueBuffer_;
  ByteReader lengths_;
  ByteReader values_;
};

class SequenceWriter : public FileWriter {
 public:
  SequenceWriter(const FileLayout& layout, OutputStream& out)
      : layout_(layout),
        encoder_(makeRowEncoder(layout)),
        transcoder_(transcoderOf(layout, /*toWrite=*/true)),
        holdsText_(serdeKindOf(layout.storage.serde) != SerdeKind::LazyBinary),
        out_(out) {
    const std::string_view type =
        renamedSetting(*layout.settings, "mapreduce.output.fileoutputformat.compress.type",
                       "mapred.output.compression.type", "RECORD");
    const HadoopCodec codec =
        equalsIgnoreCase(type, "NONE") ? HadoopCodec() : outputCodec(*layout.settings);
    codec_ = codec.codec;
    hasBlocks_ = codec_ != Codec::None && equalsIgnoreCase(type, "BLOCK");
    pending_ = kMagic;
    appendSized(pending_, kBytesClass);
    appendSized(pending_, holdsText_ ? kTextClass : kBytesClass);
    pending_ += {codec_ != Codec::None, hasBlocks_};
    appendHeaderEnd(pending_, codec, {}, marker_);
    out_.write(std::exchange(pending_, {}));
  }

  void write(const Batch& batch, Selection rows) override {
    forEachRow(layout_.columns, batch, rows, [&](const Datum* row) {
      encodeValue(row);
      hasBlocks_ ? addToBlock() : addRecord();
      if (pending_.size() >= (hasBlocks_ ? 1'000'000 : 100 << 10)) writeOut();
    });
  }
  size_t bufferedBytes() const override { return pending_.size() + lengths_.size(); }
  void flush() override {
    writeOut();
    pending_.shrink_to_fit();
  }
  void finish() override { writeOut(); }

 private:
  void encodeValue(const Datum* row) {
    record_.clear();
    encoder_->encode(row, record_);
    const std::string_view record = transcoder_ ? transcoder_->converted(record_) : record_;
    value_.clear();
    holdsText_ ? appendVLong(value_, static_cast<int64_t>(record.size()))
               : appendBig<uint32_t>(value_, record.size());
    value_ += record;
  }

  void addRecord() {
    if (pending_.empty() && rows_ > 0) appendMarker(pending_, marker_);
    record_.clear();
    compress(codec_, value_, record_);
    appendBig<uint32_t>(pending_, kEmptyKey.size() + record_.size());
    appendBig<uint32_t>(pending_, kEmptyKey.size());
    pending_ += kEmptyKey;
    pending_ += record_;
    ++rows_;
  }

  void addToBlock() {
    appendVLong(lengths_, static_cast<int64_t>(value_.size()));
    pending_ += value_;
    ++rows_;
  }

  void writeOut() {
    if (pending_.empty()) return;
    out_.write(hasBlocks_ ? std::string_view(packedBlock()) : pending_);
    pending_.clear();
  }

  std::string packedBlock() {
    std::string block;
    appendMarker(block, marker_);
    appendVLong(block, static_cast<int64_t>(rows_));
    const auto addBuffer = [&](std::string_view plain) {
      record_.clear();
      compress(codec_, plain, record_);
      appendSized(block, record_);
    };
    addBuffer(std::string(rows_, kEmptyKey.size()));
    addBuffer(std::string(rows_ * kEmptyKey.size(), '\0'));
    addBuffer(std::exchange(lengths_, {}));
    addBuffer(pending_);
    rows_ = 0;
    return block;
  }

  const FileLayout& layout_;
  std::unique_ptr<RowEncoder> encoder_;
  std::unique_ptr<Transcoder> transcoder_;
  bool holdsText_;
  OutputStream& out_;
  const std::string marker_ = randomSyncMarker();
  Codec codec_ = Codec::None;
  bool hasBlocks_ = false;
  /// Whole records, or the values of the block being filled.
  std::string pending_;
  std::string lengths_;
  size_t rows_ = 0;
  std::string record_;
  std::string value_;
};

class SequenceFormat : public RowFormat {
 public:
  using RowFormat::RowFormat;

  std::unique_ptr<DataFile> open(const FileInfo& file) const override {
    return namingFile(file.path, [&] { return std::make_unique<SequenceFile>(file); });
  }
  std::unique_ptr<FileWriter> writer(OutputStream& out) const override {
    return std::make_unique<SequenceWriter>(layout(), out);
  }
  void checkLoadable(const FileInfo& file) const override {
    requireContainer(file, Container::Sequence);
  }

 private:
  std::unique_ptr<FileReader> storedReader(const std::vector<uint32_t>& wanted) const override {
    return std::make_unique<SequenceReader>(layout(), wanted);
  }
};

}  // namespace

std::unique_ptr<FileFormat> makeSequenceFormat(FileLayout layout) {
  return std::make_unique<SequenceFormat>(std::move(layout));
}

}  // namespace hqlc

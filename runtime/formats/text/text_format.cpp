#include "runtime/formats/text/text_format.h"

#include "runtime/formats/hadoop/codec_names.h"
#include "runtime/formats/serde/serde.h"
#include "runtime/formats/serde/transcoder.h"
#include "runtime/formats/text/delimited_reader.h"

namespace hqlc {
namespace {

/// Hands each line to a SerDe.
class LineReader : public RowReader {
 public:
  LineReader(const FileLayout& layout, const std::vector<uint32_t>& wanted,
             const LineOptions& options, TextWarnings& warnings)
      : RowReader(layout.storage.columns, wanted),
        options_(options),
        warnings_(warnings),
        decoder_(makeRowDecoder(layout, layout.storage.columns, wanted)),
        chunks_(options) {}

 private:
  void startSplit(const RowFile& file, size_t split) override {
    chunks_.start(static_cast<const TextFile&>(file), split);
    rest_ = {};
  }

  bool nextRow(Datum* row, Arena& arena) override {
    while (nextLine()) {
      try {
        if (decoder_->decode(line_, row, arena)) return true;
      } catch (const Error& error) {
        fail("{}:{}: {}", chunks_.path(), chunks_.lineNumberOf(line_.data()), error.what());
      }
    }
    return false;
  }

  bool nextLine() {
    const bool startsChunk = rest_.empty();
    if (startsChunk) rest_ = chunks_.next();
    if (rest_.empty()) return false;
    line_ = options_.takeLine(rest_);
    if (startsChunk && chunks_.startsFile()) warnings_.checkFirstLine(chunks_.path(), line_);
    return true;
  }

  int64_t position() const override { return static_cast<int64_t>(chunks_.offsetOf(line_.data())); }

  const LineOptions& options_;
  TextWarnings& warnings_;
  std::unique_ptr<RowDecoder> decoder_;
  LineChunks chunks_;
  std::string_view rest_;
  std::string_view line_;
};

/// A compressed file is a series of whole streams, which Hadoop and the usual tools read as one.
/// That way no compressor's state is held for each open file.
class TextWriter : public FileWriter {
 public:
  TextWriter(const FileLayout& layout, const LineOptions& options, OutputStream& out)
      : encoder_(makeRowEncoder(layout)),
        transcoder_(transcoderOf(layout, /*toWrite=*/true)),
        codec_(outputCodec(*layout.settings).codec),
        out_(out) {
    if (isStrictText(layout)) keepRowsReadable(layout, options);
  }

  void write(const Batch& batch, Selection rows) override {
    encoder_->encodeLines(batch, rows, lines_);
    if (lines_.size() >= (codec_ == Codec::None ? 128 << 10 : 768 << 10)) writeOut();
  }
  size_t bufferedBytes() const override { return lines_.size(); }
  void flush() override {
    if (!lines_.empty()) writeOut();
    lines_.shrink_to_fit();
  }
  void finish() override {
    // Even an empty file needs its codec's header.
    if (!lines_.empty() || !hasWritten_) writeOut();
  }

 private:
  /// Hive writes rows that it then skips as a header or reads as one record.
  static void keepRowsReadable(const FileLayout& layout, const LineOptions& options) {
    const bool endsLinesOddly = !options.lineBreak.empty() && options.lineBreak != "\n" &&
                                layout.properties.contains("textinputformat.record.delimiter");
    if (options.headerLines + options.footerLines == 0 && !endsLinesOddly) return;
    fail(
        "rows written to this table would be lost on reading, because of its {}; unset that "
        "property first, or set hqlc.strict.text=false to write as Hive does",
        endsLinesOddly            ? "textinputformat.record.delimiter"
        : options.headerLines > 0 ? "skip.header.line.count"
                                  : "skip.footer.line.count");
  }

  void writeOut() {
    std::string packed;
    std::string_view bytes = transcoder_ ? transcoder_->converted(lines_) : lines_;
    if (codec_ != Codec::None) {
      compress(codec_, bytes, packed);
      bytes = packed;
    }
    out_.write(bytes);
    lines_.clear();
    hasWritten_ = true;
  }

  std::unique_ptr<RowEncoder> encoder_;
  std::unique_ptr<Transcoder> transcoder_;
  Codec codec_;
  OutputStream& out_;
  std::string lines_;
  bool hasWritten_ = false;
};

class TextFormat : public RowFormat {
 public:
  explicit TextFormat(FileLayout fileLayout)
      : RowFormat(std::move(fileLayout)), lineOptions_(layout()), warnings_(layout()) {}

  std::unique_ptr<DataFile> open(const FileInfo& file) const override {
    return std::make_unique<TextFile>(file, lineOptions_);
  }
  std::unique_ptr<FileWriter> writer(OutputStream& out) const override {
    requireTextSerde();
    return std::make_unique<TextWriter>(layout(), lineOptions_, out);
  }
  std::string fileExtension() const override {
    const Settings& settings = *layout().settings;
    return std::string(
        settings.find("hive.output.file.extension").value_or(outputCodec(settings).extension));
  }
  void checkLoadable(const FileInfo& file) const override { checkTextLoadable(layout(), file); }

 private:
  std::unique_ptr<FileReader> storedReader(const std::vector<uint32_t>& wanted) const override {
    if (serdeKindOf(layout().storage.serde) == SerdeKind::LazySimple &&
        lineOptions_.lineBreak.empty()) {
      return makeDelimitedReader(storedColumns(), lineOptions_, LazySimpleOptions(layout()),
                                 warnings_);
    }
    return std::make_unique<LineReader>(layout(), wanted, lineOptions_, warnings_);
  }

  void requireTextSerde() const {
    if (serdeKindOf(layout().storage.serde) == SerdeKind::LazyBinary && isStrictText(layout())) {
      fail("{} writes binary records, which lines cannot hold; use STORED AS SEQUENCEFILE",
           layout().storage.serde);
    }
  }

  LineOptions lineOptions_;
  mutable TextWarnings warnings_;
};

}  // namespace

std::unique_ptr<FileFormat> makeTextFormat(FileLayout layout) {
  return std::make_unique<TextFormat>(std::move(layout));
}

}  // namespace hqlc

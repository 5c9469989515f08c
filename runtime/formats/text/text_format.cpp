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

/// The names of the columns, as the table's SerDe would write them if they were a row.
std::string headerOf(FileLayout layout) {
  std::vector<Datum> names;
  for (Column& column : layout.columns) {
    column.type = TypeKind::String;
    names.push_back(Datum::ofBytes(column.name));
  }
  std::string header;
  makeRowEncoder(layout)->encode(names.data(), header);
  return header;
}

/// A compressed file is a series of whole streams, which Hadoop and the usual tools read as one.
/// That way no compressor's state is held for each open file.
class TextWriter : public FileWriter {
 public:
  TextWriter(const FileLayout& layout, const LineOptions& options, OutputStream& out)
      : encoder_(makeRowEncoder(layout)),
        transcoder_(transcoderOf(layout, /*toWrite=*/true)),
        codec_(outputCodec(*layout.settings).codec),
        out_(out) {
    if (isStrictText(layout)) addSkippedLines(layout, options);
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
    lines_ += footer_;
    // Even an empty file needs its codec's header.
    if (!lines_.empty() || !hasWritten_) writeOut();
  }

 private:
  /// Hive writes no header or footer, and so loses the rows that it then skips in their place.
  void addSkippedLines(const FileLayout& layout, const LineOptions& options) {
    if (options.headerLines > 0) {
      lines_ = headerOf(layout) + std::string(options.headerLines, '\n');
    }
    footer_.assign(options.footerLines, '\n');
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
  std::string footer_;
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
    if (isStrictText(layout())) requireReadableLines();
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

  void requireReadableLines() const {
    if (lookup(layout().properties, "textinputformat.record.delimiter").value_or("\n") != "\n") {
      fail(
          "rows are written as lines, which this table's textinputformat.record.delimiter would "
          "read as one");
    }
    if (serdeKindOf(layout().storage.serde) == SerdeKind::LazyBinary) {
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

#include "runtime/formats/orc/write/orc_writer.h"

#include "runtime/formats/orc/write/column_writer.h"

// The numbers of the fields are those of orc_proto.proto in the ORC specification.
namespace hqlc::orc {
namespace {

/// Ending a smaller stripe early would free little, and leave a file that is mostly footers.
constexpr size_t kBytesWorthFlushing = size_t{64} << 10;
/// hqlc has no number among ORC's writers, so it gives that of an unknown one.
constexpr uint64_t kWriter = INT32_MAX;
/// The first version of every writer but Java's: none of the early faults.
constexpr uint64_t kWriterVersion = 6;
constexpr uint64_t kProlepticCalendar = 2;

/// Column 0: a struct of the table's columns that is never NULL.
class RowWriter final : public ColumnWriter {
 public:
  RowWriter(const std::vector<Column>& columns, const WriterSettings& settings)
      : ColumnWriter(typeOf(columns), settings) {
    for (const Column& column : columns)
      addChild(makeColumnWriter(column.name, column.type, settings));
    for (const uint32_t column : settings.bloomFilterColumns) children()[column]->useBloomFilter();
  }

  void addRows(const Batch& batch, Selection rows) {
    add({}, rows);
    for (size_t i = 0; i < children().size(); ++i) children()[i]->add(batch.columns[i], rows);
  }

 private:
  static Type typeOf(const std::vector<Column>& columns) {
    std::vector<Field> fields;
    for (const Column& column : columns) fields.push_back({column.name, column.type});
    return Type::structOf(std::move(fields));
  }
  void addValues(const Vector&, Selection) override {}
};

ProtoWriter typeMessage(const Type& type, const std::vector<uint64_t>& children) {
  ProtoWriter out;
  out.integer(1, std::find(kKinds.begin(), kKinds.end(), type.kind()) - kKinds.begin());
  out.integers(2, children);
  if (type.is(TypeKind::Struct)) {
    for (const Field& field : type.fields()) out.bytes(3, field.name);
  }
  if (type.is(TypeKind::Char) || type.is(TypeKind::Varchar)) out.integer(4, type.length());
  if (type.is(TypeKind::Decimal)) out.integer(5, type.precision()).integer(6, type.scale());
  return out;
}

class OrcWriter final : public FileWriter {
 public:
  OrcWriter(const FileLayout& layout, OutputStream& out)
      : settings_(settingsOf(layout)), out_(out), root_(layout.columns, settings_) {
    number(root_);
    put(kMagic);
  }

  void write(const Batch& batch, Selection rows) override {
    const uint64_t stride = settings_.indexStride != 0 ? settings_.indexStride : UINT64_MAX;
    while (rows.count > 0) {
      if (stripeRows_ % stride == 0) startGroup();
      const auto count =
          static_cast<uint32_t>(std::min<uint64_t>(rows.count, stride - stripeRows_ % stride));
      root_.addRows(batch, {rows.rows, count});
      rows = {rows.rows + count, rows.count - count};
      stripeRows_ += count;
    }
    if (bufferedBytes() >= settings_.stripeSize) endStripe();
  }

  size_t bufferedBytes() const override {
    size_t bytes = 0;
    for (const ColumnWriter* column : columns_) bytes += column->bufferedBytes();
    return bytes;
  }

  void flush() override {
    if (bufferedBytes() >= kBytesWorthFlushing) endStripe();
  }

  void finish() override {
    endStripe();
    footer_.integer(1, kMagic.size()).integer(2, size_).integer(6, fileRows_);
    for (const ProtoWriter& type : types_) footer_.message(4, type);
    for (const ColumnWriter* column : columns_) footer_.message(7, column->fileStatistics());
    footer_.integer(8, settings_.indexStride).integer(9, kWriter).integer(11, kProlepticCalendar);
    footer_.bytes(12, "hqlc");

    ProtoWriter postScript;
    postScript.integer(5, putCompressed(stripeStatistics_));
    postScript.integer(1, putCompressed(footer_));
    postScript.integer(2, static_cast<uint64_t>(settings_.compression.kind));
    postScript.integer(3, settings_.compression.blockSize);
    postScript.integers(4, {0, settings_.isVersion11 ? 11U : 12U});
    postScript.integer(6, kWriterVersion).bytes(8000, kMagic);
    put(postScript.text() + static_cast<char>(postScript.text().size()));
  }

 private:
  /// Columns are numbered in pre-order.
  uint64_t number(ColumnWriter& column) {
    const size_t own = columns_.size();
    columns_.push_back(&column);
    types_.emplace_back();
    std::vector<uint64_t> children;
    for (const auto& child : column.children()) children.push_back(number(*child));
    types_[own] = typeMessage(column.type(), children);
    return own;
  }

  void startGroup() {
    for (ColumnWriter* column : columns_) {
      if (stripeRows_ != 0) column->endGroup();
      column->startGroup();
    }
  }

  void endStripe() {
    if (stripeRows_ == 0) return;
    StripeParts parts;
    for (ColumnWriter* column : columns_) {
      column->endGroup();
      column->endStripe(parts);
    }
    ProtoWriter place;
    ProtoWriter footer;
    place.integer(1, size_);
    place.integer(2, putStreams(parts.indexes, footer));
    place.integer(3, putStreams(parts.data, footer));
    for (const ProtoWriter& encoding : parts.encodings) footer.message(2, encoding);
    place.integer(4, putCompressed(footer.bytes(3, "GMT")));
    footer_.message(3, place.integer(5, stripeRows_));
    stripeStatistics_.message(1, parts.statistics);
    fileRows_ += std::exchange(stripeRows_, 0);
  }

  // Each of these gives the number of bytes written.
  uint64_t putStreams(const std::vector<StripeParts::Stream>& streams, ProtoWriter& footer) {
    const uint64_t start = size_;
    for (const auto& [kind, column, bytes] : streams)
      footer.message(1, ProtoWriter()
                            .integer(1, static_cast<uint64_t>(kind))
                            .integer(2, column)
                            .integer(3, put(bytes)));
    return size_ - start;
  }
  uint64_t putCompressed(const ProtoWriter& message) {
    return put(compressed(settings_.compression, message.text()));
  }
  uint64_t put(std::string_view bytes) {
    out_.write(bytes);
    size_ += bytes.size();
    return bytes.size();
  }

  const WriterSettings settings_;
  OutputStream& out_;
  RowWriter root_;
  /// By their numbers.
  std::vector<ColumnWriter*> columns_;
  std::vector<ProtoWriter> types_;
  ProtoWriter footer_;
  ProtoWriter stripeStatistics_;
  uint64_t size_ = 0;
  uint64_t stripeRows_ = 0;
  uint64_t fileRows_ = 0;
};

}  // namespace

std::unique_ptr<FileWriter> makeWriter(const FileLayout& layout, OutputStream& out) {
  return std::make_unique<OrcWriter>(layout, out);
}

}  // namespace hqlc::orc

#include "runtime/formats/parquet/parquet_writer.h"

#include "common/strings.h"
#include "common/values/decimal.h"
#include "common/values/nested.h"
#include "runtime/formats/columnar/columnar_file.h"
#include "runtime/formats/parquet/footer_writer.h"

namespace hqlc::parquet {
namespace {

/// Far fewer than Hive's 128 MB would hold, so that one file keeps several cores busy.
constexpr uint64_t kRowsPerGroup = uint64_t{256} * 1024;

SchemaNode leafNode(StoredType stored, Annotation annotation = Annotation::None) {
  return {.annotation = annotation, .stored = stored};
}

SchemaNode decimalNode(const Type& type) {
  SchemaNode node = leafNode(StoredType::FixedBytes, Annotation::Decimal);
  node.precision = type.precision();
  node.scale = type.scale();
  do ++node.fixedLength;
  while (powerOfTen(type.precision()) >> (8 * node.fixedLength - 1) != 0);
  return node;
}

/// Describes a table's columns as Hive's own writer does, down to the names within lists and maps.
class SchemaBuilder {
 public:
  /// Of each leaf, in order.
  std::vector<Physical> physicals;

  SchemaNode field(std::string_view name, const Type& type) {
    SchemaNode node = type.isNested() ? group(name, type) : scalar(name, type);
    if (!type.isNested()) physicals.push_back(type.physical());
    node.name = name;
    node.repetition = Repetition::Optional;
    return node;
  }

 private:
  [[noreturn]] static void failType(std::string_view name, const Type& type) {
    fail("Parquet cannot hold '{}', which is of type {}", name, type.toString());
  }

  static SchemaNode scalar(std::string_view name, const Type& type) {
    switch (type.kind()) {
      case TypeKind::Boolean: return leafNode(StoredType::Boolean);
      case TypeKind::TinyInt: return leafNode(StoredType::Int32, Annotation::Signed8);
      case TypeKind::SmallInt: return leafNode(StoredType::Int32, Annotation::Signed16);
      case TypeKind::Int: return leafNode(StoredType::Int32);
      case TypeKind::Date: return leafNode(StoredType::Int32, Annotation::Date);
      case TypeKind::BigInt: return leafNode(StoredType::Int64);
      case TypeKind::Float: return leafNode(StoredType::Float);
      case TypeKind::Double: return leafNode(StoredType::Double);
      case TypeKind::Decimal: return decimalNode(type);
      case TypeKind::Timestamp:
      case TypeKind::TimestampLocalTz: return leafNode(StoredType::Int96);
      case TypeKind::Binary: return leafNode(StoredType::Bytes);
      default:
        if (!type.isText()) failType(name, type);
        return leafNode(StoredType::Bytes, Annotation::Utf8);
    }
  }

  SchemaNode group(std::string_view name, const Type& type) {
    if (type.is(TypeKind::Union) || type.fields().empty()) failType(name, type);
    SchemaNode node;
    if (type.is(TypeKind::Struct)) {
      for (const Field& member : type.fields())
        node.children.push_back(field(member.name, member.type));
      return node;
    }
    SchemaNode& repeated = node.children.emplace_back();
    repeated.repetition = Repetition::Repeated;
    if (type.is(TypeKind::Array)) {
      node.annotation = Annotation::List;
      repeated.name = "bag";
      repeated.children.push_back(field("array_element", type.element()));
    } else {
      node.annotation = Annotation::Map;
      repeated.name = "map";
      repeated.annotation = Annotation::MapEntry;
      repeated.children.push_back(field("key", type.key()));
      repeated.children.back().repetition = Repetition::Required;
      repeated.children.push_back(field("value", type.value()));
    }
    return node;
  }
};

PageCodec codecOf(const FileLayout& layout) {
  const std::string name = toUpper(trim(findOption(layout, "parquet.compression").value_or("")));
  if (name.empty() || name == "UNCOMPRESSED" || name == "NONE") return PageCodec::None;
  if (name == "SNAPPY") return PageCodec::Snappy;
  if (name == "GZIP") return PageCodec::Gzip;
  if (name == "ZSTD") return PageCodec::Zstd;
  if (name == "LZ4") return PageCodec::Lz4;
  if (name == "LZ4_RAW") return PageCodec::Lz4Raw;
  fail(
      "cannot write Parquet with parquet.compression={}; use UNCOMPRESSED, SNAPPY, GZIP, ZSTD, LZ4 "
      "or LZ4_RAW",
      name);
}

ChunkOptions optionsOf(const FileLayout& layout) {
  constexpr uint64_t kMegabyte = 1 << 20;
  const bool hasDictionaries = findFlagOption(layout, "parquet.enable.dictionary").value_or(true);
  return {codecOf(layout), findSizeOption(layout, "parquet.page.size").value_or(kMegabyte),
          hasDictionaries
              ? findSizeOption(layout, "parquet.dictionary.page.size").value_or(kMegabyte)
              : 0};
}

class ParquetWriter final : public FileWriter {
 public:
  ParquetWriter(const FileLayout& layout, OutputStream& out)
      : columns_(layout.columns),
        out_(out),
        options_(optionsOf(layout)),
        groupBytes_(findSizeOption(layout, "parquet.block.size").value_or(uint64_t{128} << 20)) {
    SchemaBuilder builder;
    root_.name = "hive_schema";
    for (const Column& column : columns_)
      root_.children.push_back(builder.field(column.name, column.type));
    leaves_ = numberLeaves(root_);
    physicals_ = std::move(builder.physicals);
  }

  void write(const Batch& batch, Selection rows) override {
    if (rows.count == 0) return;
    for (size_t i = chunks_.size(); i < leaves_.size(); ++i)
      chunks_.push_back(makeChunkWriter(*leaves_[i], physicals_[i], options_));
    for (size_t i = 0; i < columns_.size(); ++i) {
      const SchemaNode& node = root_.children[i];
      const Vector& vector = batch.columns[i];
      if (node.stored) {
        chunks_[node.leaf]->addRows(vector, rows);
        continue;
      }
      for (const uint32_t row : rows) shred(node, vector.at(row, sizeof(StringRef)), 0);
    }
    for (const auto& chunk : chunks_) chunk->endRows();
    groupRows_ += rows.count;
    if (groupRows_ >= kRowsPerGroup || bufferedBytes() >= groupBytes_) flush();
  }

  size_t bufferedBytes() const override {
    size_t bytes = 0;
    for (const auto& chunk : chunks_) bytes += chunk->bufferedBytes();
    return bytes;
  }

  void flush() override {
    if (groupRows_ == 0) return;
    if (offset_ == 0) emit(kMagic);
    std::vector<WrittenChunk> written;
    for (const auto& chunk : chunks_) written.push_back(chunk->finish());
    chunks_.clear();
    footer_.addRowGroup(root_, written, options_.codec, offset_, std::exchange(groupRows_, 0));
    for (const WrittenChunk& chunk : written) {
      emit(chunk.dictionaryPage);
      for (const std::string& page : chunk.dataPages) emit(page);
    }
  }

  void finish() override {
    flush();
    if (offset_ == 0) emit(kMagic);
    emit(footer_.finish(root_));
  }

 private:
  void emit(std::string_view bytes) {
    if (!bytes.empty()) out_.write(bytes);
    offset_ += bytes.size();
  }

  /// Adds a value's entries to the leaves beneath its node; the first of each has this repetition.
  void shred(const SchemaNode& node, const Datum& value, uint32_t repetition) {
    if (value.isNull) {
      if (node.repetition == Repetition::Required)
        fail("Parquet cannot hold a map with a NULL key");
      return addBlank(node, repetition, node.definitionLevel - 1);
    }
    if (node.stored) return chunks_[node.leaf]->addEntry(repetition, node.definitionLevel, value);

    const NestedView members(value);
    if (members.size() == 0) return addBlank(node, repetition, node.definitionLevel);
    const SchemaNode& parent = node.annotation == Annotation::None ? node : node.children[0];
    for (uint32_t i = 0; i < members.size(); repetition = parent.repetitionLevel) {
      for (const SchemaNode& child : parent.children)
        shred(child, members.at(i++, child.stored ? physicals_[child.leaf] : Physical::Bytes),
              repetition);
    }
  }

  void addBlank(const SchemaNode& node, uint32_t repetition, uint32_t definition) {
    if (node.stored) chunks_[node.leaf]->addEntry(repetition, definition, {});
    for (const SchemaNode& child : node.children) addBlank(child, repetition, definition);
  }

  const std::vector<Column>& columns_;
  OutputStream& out_;
  ChunkOptions options_;
  uint64_t groupBytes_;
  SchemaNode root_;
  std::vector<const SchemaNode*> leaves_;
  std::vector<Physical> physicals_;
  std::vector<std::unique_ptr<ChunkWriter>> chunks_;
  uint64_t groupRows_ = 0;
  uint64_t offset_ = 0;
  FooterWriter footer_;
};

}  // namespace

std::unique_ptr<FileWriter> makeWriter(const FileLayout& layout, OutputStream& out) {
  return std::make_unique<ParquetWriter>(layout, out);
}

}  // namespace hqlc::parquet

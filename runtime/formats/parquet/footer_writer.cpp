#include "runtime/formats/parquet/footer_writer.h"

#include "runtime/formats/parquet/thrift.h"

// The ids of the fields are those of parquet.thrift in the Parquet specification.
namespace hqlc::parquet {
namespace {

using Path = std::vector<std::string_view>;

/// Calls `visit(node, path)` for the root and all beneath it, in pre-order.
template <typename Visit>
void visitNodes(const SchemaNode& node, Path& path, Visit&& visit) {
  visit(node, path);
  for (const SchemaNode& child : node.children) {
    path.push_back(child.name);
    visitNodes(child, path, visit);
    path.pop_back();
  }
}

void writeSchemaElement(ThriftWriter& out, const SchemaNode& node, bool isRoot) {
  if (node.stored) out.int32(1, static_cast<int>(*node.stored));
  if (node.fixedLength != 0) out.int32(2, node.fixedLength);
  if (!isRoot) out.int32(3, static_cast<int>(node.repetition));
  out.binary(4, node.name);
  if (!node.stored) out.int32(5, static_cast<int64_t>(node.children.size()));
  if (node.annotation != Annotation::None) out.int32(6, static_cast<int>(node.annotation));
  if (node.annotation != Annotation::Decimal) return;
  out.int32(7, node.scale);
  out.int32(8, node.precision);
}

void writeStatistics(ThriftWriter& out, const SchemaNode& leaf, const WrittenChunk& chunk) {
  // Old readers know only the first two fields, and would take bytes in them as signed.
  if (chunk.minimum && leaf.stored < StoredType::Bytes) {
    out.binary(1, *chunk.maximum);
    out.binary(2, *chunk.minimum);
  }
  // They also take a count of NULLs to mean that the ends of numbers are there.
  const bool isFloating = leaf.stored == StoredType::Float || leaf.stored == StoredType::Double;
  if (chunk.minimum || !isFloating) out.int64(3, static_cast<int64_t>(chunk.nulls));
  if (chunk.distinctValues) out.int64(4, static_cast<int64_t>(*chunk.distinctValues));
  if (!chunk.minimum) return;
  out.binary(5, *chunk.maximum);
  out.binary(6, *chunk.minimum);
}

/// They tell a reader how finely it can share the chunk among threads.
void writePageCounts(ThriftWriter& out, const WrittenChunk& chunk) {
  struct Count {
    PageType type;
    Encoding encoding;
    size_t pages;
  };
  std::vector<Count> counts = {
      {PageType::Dictionary, Encoding::PlainDictionary, !chunk.dictionaryPage.empty()},
      {PageType::Data, Encoding::PlainDictionary, chunk.dataPages.size() - chunk.plainPages},
      {PageType::Data, Encoding::Plain, chunk.plainPages}};
  std::erase_if(counts, [](const Count& count) { return count.pages == 0; });
  out.startList(13, ThriftType::Struct, counts.size());
  for (const Count& count : counts) {
    out.structElement([&] {
      out.int32(1, static_cast<int>(count.type));
      out.int32(2, static_cast<int>(count.encoding));
      out.int32(3, static_cast<int64_t>(count.pages));
    });
  }
}

void writeChunkMetadata(ThriftWriter& out, const SchemaNode& leaf, const Path& path,
                        const WrittenChunk& chunk, PageCodec codec, int64_t offset) {
  std::vector<Encoding> encodings = {Encoding::Hybrid};
  if (chunk.plainPages != 0) encodings.push_back(Encoding::Plain);
  if (!chunk.dictionaryPage.empty()) encodings.push_back(Encoding::PlainDictionary);
  out.int32(1, static_cast<int>(*leaf.stored));
  out.startList(2, ThriftType::Int32, encodings.size());
  for (const Encoding encoding : encodings) out.int32Element(static_cast<int>(encoding));
  out.startList(3, ThriftType::Binary, path.size());
  for (const std::string_view name : path) out.binaryElement(name);
  out.int32(4, static_cast<int>(codec));
  out.int64(5, static_cast<int64_t>(chunk.entries));
  out.int64(6, static_cast<int64_t>(chunk.plainSize));
  out.int64(7, static_cast<int64_t>(chunk.storedSize));
  out.int64(9, offset + static_cast<int64_t>(chunk.dictionaryPage.size()));
  if (!chunk.dictionaryPage.empty()) out.int64(11, offset);
  out.structure(12, [&] { writeStatistics(out, leaf, chunk); });
  writePageCounts(out, chunk);
}

}  // namespace

void FooterWriter::addRowGroup(const SchemaNode& root, const std::vector<WrittenChunk>& chunks,
                               PageCodec codec, uint64_t offset, uint64_t rows) {
  ThriftWriter out(groups_);
  out.structElement([&] {
    out.startList(1, ThriftType::Struct, chunks.size());
    uint64_t plainSize = 0;
    Path path;
    visitNodes(root, path, [&](const SchemaNode& node, const Path& names) {
      if (!node.stored) return;
      const WrittenChunk& chunk = chunks[node.leaf];
      const auto start = static_cast<int64_t>(std::exchange(offset, offset + chunk.storedSize));
      plainSize += chunk.plainSize;
      out.structElement([&] {
        out.int64(2, start);
        out.structure(3, [&] { writeChunkMetadata(out, node, names, chunk, codec, start); });
      });
    });
    out.int64(2, static_cast<int64_t>(plainSize));
    out.int64(3, static_cast<int64_t>(rows));
  });
  ++groupCount_;
  rows_ += rows;
}

std::string FooterWriter::finish(const SchemaNode& root) const {
  size_t nodes = 0;
  size_t leaves = 0;
  Path path;
  visitNodes(root, path, [&](const SchemaNode& node, const Path&) {
    ++nodes;
    leaves += node.stored.has_value();
  });

  std::string bytes;
  ThriftWriter out(bytes);
  out.structElement([&] {
    out.int32(1, 1);
    out.startList(2, ThriftType::Struct, nodes);
    visitNodes(root, path, [&](const SchemaNode& node, const Path& names) {
      out.structElement([&] { writeSchemaElement(out, node, names.empty()); });
    });
    out.int64(3, static_cast<int64_t>(rows_));
    out.startList(4, ThriftType::Struct, groupCount_);
    bytes += groups_;
    // Timestamps are stored as they read, so a Hive that converts them must add nothing.
    out.startList(5, ThriftType::Struct, 1);
    out.structElement([&] {
      out.binary(1, kWriterZoneKey);
      out.binary(2, "UTC");
    });
    out.binary(6, "hqlc");
    out.startList(7, ThriftType::Struct, leaves);  // The ends follow each type's own order.
    for (size_t i = 0; i < leaves; ++i) out.structElement([&] { out.structure(1, [] {}); });
  });
  appendLittle<uint32_t>(bytes, bytes.size());
  return bytes.append(kMagic);
}

}  // namespace hqlc::parquet

#include "runtime/formats/parquet/metadata.h"

#include "runtime/formats/columnar/columnar_file.h"
#include "runtime/formats/parquet/thrift.h"

// The ids of the fields are those of parquet.thrift in the Parquet specification.
namespace hqlc::parquet {
namespace {

template <typename Enum>
Enum readEnum(ThriftReader& in, Enum last) {
  return static_cast<Enum>(in.count(static_cast<uint64_t>(last)));
}

Encoding readEncoding(ThriftReader& in) { return static_cast<Encoding>(in.count(UINT8_MAX)); }

void readTimestampType(ThriftReader& in, SchemaNode& node) {
  in.readStruct([&](int64_t field) {
    if (field == 1) node.isInstant = in.boolean();
    if (field != 2) return;
    in.readStruct([&](int64_t unit) {
      node.annotation = unit == 1   ? Annotation::TimestampMillis
                        : unit == 2 ? Annotation::TimestampMicros
                                    : Annotation::TimestampNanos;
    });
  });
}

/// Writers must give the converted type as well, where there is one, but not all do.
void readLogicalType(ThriftReader& in, SchemaNode& node) {
  in.readStruct([&](int64_t kind) {
    if (kind == 6) node.annotation = Annotation::Date;
    if (kind == 8) readTimestampType(in, node);
    if (kind != 5) return;
    node.annotation = Annotation::Decimal;
    in.readStruct([&](int64_t field) {
      if (field == 1) node.scale = static_cast<int>(in.count(INT32_MAX));
      if (field == 2) node.precision = static_cast<int>(in.count(INT32_MAX));
    });
  });
}

struct SchemaElement {
  SchemaNode node;
  uint64_t childCount = 0;
};

SchemaElement readSchemaElement(ThriftReader& in) {
  SchemaElement element;
  SchemaNode& node = element.node;
  in.readStruct([&](int64_t field) {
    switch (field) {
      case 1: node.stored = readEnum(in, StoredType::FixedBytes); break;
      case 2: node.fixedLength = std::clamp<int64_t>(in.integer(), 0, INT32_MAX); break;
      case 3: node.repetition = readEnum(in, Repetition::Repeated); break;
      case 4: node.name = in.binary(); break;
      case 5: element.childCount = in.count(); break;
      case 6: node.annotation = readEnum(in, Annotation::None); break;
      case 7: node.scale = std::clamp<int64_t>(in.integer(), 0, INT32_MAX); break;
      case 8: node.precision = std::clamp<int64_t>(in.integer(), 0, INT32_MAX); break;
      case 10: readLogicalType(in, node); break;
    }
  });
  if (element.childCount != 0) node.stored.reset();
  return element;
}

/// The elements list the tree in pre-order.
SchemaNode takeSubtree(std::vector<SchemaElement>& elements, size_t& next, int depth) {
  if (depth > 2 * kMaxFileTypeDepth) fail("its types nest more than {} deep", kMaxFileTypeDepth);
  if (next == elements.size()) failDamaged("the schema is not a tree");
  auto [node, childCount] = std::move(elements[next++]);
  for (; childCount > 0; --childCount)
    node.children.push_back(takeSubtree(elements, next, depth + 1));
  return std::move(node);
}

SchemaNode readSchema(ThriftReader& in) {
  std::vector<SchemaElement> elements;
  in.readList([&] { elements.push_back(readSchemaElement(in)); });
  size_t next = 0;
  SchemaNode root = takeSubtree(elements, next, 0);
  if (next != elements.size()) failDamaged("the schema is not a tree");
  return root;
}

Statistics readStatistics(ThriftReader& in) {
  Statistics legacy{.isLegacyOrder = true};
  Statistics result;
  in.readStruct([&](int64_t field) {
    switch (field) {
      case 1: legacy.maximum = in.binary(); break;
      case 2: legacy.minimum = in.binary(); break;
      case 3:
        if (const int64_t count = in.integer(); count >= 0)
          legacy.nullCount = result.nullCount = count;
        break;
      case 4:
        legacy.distinctCount = result.distinctCount = std::max<int64_t>(in.integer(), 0);
        break;
      case 5: result.maximum = in.binary(); break;
      case 6: result.minimum = in.binary(); break;
    }
  });
  return result.minimum || result.maximum ? result : legacy;
}

/// From the count of pages of one type and encoding.
uint64_t readDataPageCount(ThriftReader& in) {
  bool isData = false;
  uint64_t count = 0;
  in.readStruct([&](int64_t field) {
    if (field == 1) isData = in.integer() != static_cast<int64_t>(PageType::Dictionary);
    if (field == 3) count = static_cast<uint32_t>(in.integer());
  });
  return isData ? count : 0;
}

void readChunkMetadata(ThriftReader& in, Chunk& chunk) {
  uint64_t dictionaryOffset = 0;
  in.readStruct([&](int64_t field) {
    switch (field) {
      case 4: chunk.codec = readEnum(in, PageCodec::Lz4Raw); break;
      case 5: chunk.entries = in.count(); break;
      case 9: chunk.offset = in.integer(); break;
      case 11: dictionaryOffset = in.integer(); break;
      case 12: chunk.statistics = readStatistics(in); break;
      case 13: in.readList([&] { chunk.dataPages += readDataPageCount(in); }); break;
    }
  });
  // Some writers give 0 where there is no dictionary.
  if (dictionaryOffset != 0) chunk.offset = std::min(chunk.offset, dictionaryOffset);
}

Chunk readChunk(ThriftReader& in) {
  Chunk chunk;
  in.readStruct([&](int64_t field) {
    switch (field) {
      case 1:
        if (!in.binary().empty()) fail("its columns lie in other files, which is not supported");
        break;
      case 3: readChunkMetadata(in, chunk); break;
      case 4: chunk.offsetIndex.offset = in.count(); break;
      case 5: chunk.offsetIndex.size = in.count(INT32_MAX); break;
      case 6: chunk.columnIndex.offset = in.count(); break;
      case 7: chunk.columnIndex.size = in.count(INT32_MAX); break;
      case 8: fail("encrypted Parquet is not supported");
    }
  });
  return chunk;
}

RowGroup readRowGroup(ThriftReader& in, size_t expectedChunks) {
  RowGroup group;
  group.chunks.reserve(expectedChunks);
  in.readStruct([&](int64_t field) {
    if (field == 1) in.readList([&] { group.chunks.push_back(readChunk(in)); });
    if (field == 3) group.rows = in.count();
  });
  return group;
}

void readKeyValue(ThriftReader& in, Footer& footer) {
  std::string_view key;
  in.readStruct([&](int64_t field) {
    if (field == 1) key = in.binary();
    if (field == 2 && key == kWriterZoneKey) footer.writerZone = in.binary();
  });
}

/// A row count that nothing else bears out would make count(*) wrong.
void checkRowGroup(const RowGroup& group, const std::vector<const SchemaNode*>& leaves,
                   uint64_t dataEnd) {
  for (const SchemaNode* leaf : leaves) {
    const Chunk& chunk = group.chunks[leaf->leaf];
    if (leaf->repetitionLevel == 0 ? chunk.entries != group.rows : chunk.entries < group.rows)
      failDamaged("the footer miscounts the rows");
    if (chunk.offset > dataEnd || chunk.columnIndex.size > dataEnd ||
        chunk.offsetIndex.size > dataEnd)
      failDamaged("a column lies outside the file");
  }
}

uint32_t readFooterSize(const InputFile& input, uint64_t fileSize) {
  char tail[8] = {};
  if (fileSize >= kMagic.size() + sizeof tail)
    input.read(fileSize - sizeof tail, tail, sizeof tail);
  const std::string_view magic(tail + 4, 4);
  if (magic == "PARE") fail("encrypted Parquet is not supported");
  if (magic != kMagic && input.head(kMagic.size()) != kMagic) fail("it is not a Parquet file");
  const auto size = loadLittle<uint32_t>(tail);
  if (magic != kMagic || size > fileSize - kMagic.size() - sizeof tail)
    failDamaged("there is no Parquet footer");
  return size;
}

void numberBeneath(SchemaNode& parent, std::vector<const SchemaNode*>& leaves) {
  for (SchemaNode& node : parent.children) {
    node.definitionLevel = parent.definitionLevel + (node.repetition != Repetition::Required);
    node.repetitionLevel = parent.repetitionLevel + (node.repetition == Repetition::Repeated);
    node.leaf = leaves.size();
    if (node.stored) leaves.push_back(&node);
    if (!node.stored && node.children.empty()) failDamaged("a group has no fields");
    numberBeneath(node, leaves);
  }
}

/// The header of a version 1 data page, or of a dictionary page, whose two fields are the same.
void readDataHeader(ThriftReader& in, PageHeader& header) {
  in.readStruct([&](int64_t field) {
    if (field == 1) header.entries = in.count(INT32_MAX);
    if (field == 2) header.encoding = readEncoding(in);
    if (header.type != PageType::Data) return;
    if (field == 3) header.definitionEncoding = readEncoding(in);
    if (field == 4) header.repetitionEncoding = readEncoding(in);
  });
}

void readDataV2Header(ThriftReader& in, PageHeader& header) {
  in.readStruct([&](int64_t field) {
    switch (field) {
      case 1: header.entries = in.count(INT32_MAX); break;
      case 4: header.encoding = readEncoding(in); break;
      case 5: header.definitionSize = in.count(INT32_MAX); break;
      case 6: header.repetitionSize = in.count(INT32_MAX); break;
      case 7: header.isCompressed = in.boolean(); break;
    }
  });
}

}  // namespace

std::vector<std::string_view> childNames(const SchemaNode& node) {
  std::vector<std::string_view> names;
  for (const SchemaNode& child : node.children) names.push_back(child.name);
  return names;
}

std::vector<const SchemaNode*> numberLeaves(SchemaNode& root) {
  std::vector<const SchemaNode*> leaves;
  numberBeneath(root, leaves);
  return leaves;
}

Footer::Footer(const InputFile& input, uint64_t fileSize) {
  bytes.resize(readFooterSize(input, fileSize));
  dataEnd = fileSize - 8 - bytes.size();
  input.read(dataEnd, bytes.data(), bytes.size());

  std::vector<const SchemaNode*> leaves;
  uint64_t declaredRows = 0;
  ThriftReader in(bytes);
  in.readStruct([&](int64_t field) {
    switch (field) {
      case 2:
        if (!leaves.empty()) failDamaged("there are two schemas");
        root = readSchema(in);
        leaves = numberLeaves(root);
        break;
      case 3: declaredRows = in.count(); break;
      case 4: in.readList([&] { groups.push_back(readRowGroup(in, leaves.size())); }); break;
      case 5: in.readList([&] { readKeyValue(in, *this); }); break;
      case 6: createdBy = in.binary(); break;
    }
  });
  for (RowGroup& group : groups) {
    if (group.chunks.size() != leaves.size()) failDamaged("a row group does not match the schema");
    checkRowGroup(group, leaves, dataEnd);
    group.firstRow = std::exchange(rows, rows + group.rows);
    if (rows > INT64_MAX) failDamaged("the footer miscounts the rows");
  }
  // Early Rust writers left the total at 0.
  if (leaves.empty() || (declaredRows != rows && declaredRows != 0))
    failDamaged("the footer miscounts the rows");
}

PageHeader readPageHeader(std::string_view bytes) {
  PageHeader header;
  ThriftReader in(bytes);
  in.readStruct([&](int64_t field) {
    switch (field) {
      case 1: header.type = readEnum(in, PageType::DataV2); break;
      case 2: header.plainSize = in.count(INT32_MAX); break;
      case 3: header.storedSize = in.count(INT32_MAX); break;
      case 4: header.checksum = in.integer(); break;
      case 5:
      case 7: readDataHeader(in, header); break;
      case 8: readDataV2Header(in, header); break;
    }
  });
  header.headerSize = bytes.size() - in.remaining();
  return header;
}

std::vector<IndexedPage> readPageIndex(const InputFile& input, const Chunk& chunk, Block& buffer) {
  std::vector<IndexedPage> pages;
  if (chunk.columnIndex.size == 0 || chunk.offsetIndex.size == 0) return pages;
  ThriftReader in(input.read(chunk.offsetIndex.offset, chunk.offsetIndex.size, buffer));
  in.readStruct([&](int64_t field) {
    if (field != 1) return;
    in.readList([&] {
      const uint64_t previous = pages.empty() ? 0 : pages.back().firstRow;
      IndexedPage& page = pages.emplace_back();
      in.readStruct([&](int64_t inner) {
        if (inner == 3) page.firstRow = in.count();
      });
      if (page.firstRow < previous || pages[0].firstRow != 0)
        failDamaged("the page index is out of order");
    });
  });

  in = ThriftReader(input.read(chunk.columnIndex.offset, chunk.columnIndex.size, buffer));
  in.readStruct([&](int64_t field) {
    if (field > 3) return;
    auto page = pages.begin();
    in.readList([&] {
      if (page == pages.end()) failDamaged("the page indexes disagree");
      if (field == 1) page->hasValues = !in.boolean();
      if (field == 2) page->statistics.minimum = in.binary();
      if (field == 3) page->statistics.maximum = in.binary();
      ++page;
    });
  });
  return pages;
}

}  // namespace hqlc::parquet

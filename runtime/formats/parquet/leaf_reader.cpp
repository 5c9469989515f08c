#include "runtime/formats/parquet/leaf_reader.h"

#include "runtime/formats/columnar/bit_packing.h"
#include "runtime/formats/columnar/columnar_file.h"
#include "runtime/formats/parquet/encodings.h"

namespace hqlc::parquet {

void LeafReader::start(size_t rowGroup) {
  const Chunk& chunk = footer_.groups[rowGroup].chunks[leaf_.leaf];
  pages_.start(chunk);
  chunkEntries_ = chunk.entries;
  page_ = {};
  dictionaryPage_.reset();
  dictionary_ = {};
}

void LeafReader::moveTo(uint64_t entry) {
  if (entry >= chunkEntries_) failDamaged("a column has too few values");
  while (true) {
    const PageReader::Page page = pages_.next();
    if (page.header.type == PageType::Dictionary) {
      if (dictionaryPage_) failDamaged("a column has two dictionaries");
      dictionaryPage_ = page;
    } else if (page.header.type != PageType::Index) {
      page_ = {page_.end, page_.end + page.header.entries};
      if (page_.end > chunkEntries_) failDamaged("a column has too many values");
      if (entry < page_.end) return loadPage(page);
    }
  }
}

void LeafReader::loadPage(const PageReader::Page& page) {
  const PageHeader& header = page.header;
  hasCodes_ =
      header.encoding == Encoding::PlainDictionary || header.encoding == Encoding::HybridDictionary;
  if (hasCodes_ && dictionary_.id == 0) loadDictionary();
  ByteReader in(pages_.read(page, buffers_.page));
  repetitions_ = readLevels(header, false, in);
  definitions_ = readLevels(header, true, in);
  if (hasCodes_) {
    const uint32_t width = in.atEnd() ? 0 : in.byte();
    codes_ = HybridDecoder(in.rest(), width);
    return;
  }
  const uint32_t count =
      header.encoding == Encoding::Plain
          ? header.entries
          : HybridDecoder(definitions_).count(leaf_.definitionLevel, 0, header.entries);
  values_ = {count == 0 ? in.rest()
                        : toPlain(leaf_, header.encoding, in.rest(), count, buffers_.plain)};
}

HybridDecoder LeafReader::readLevels(const PageHeader& header, bool isDefinition, ByteReader& in) {
  const uint32_t width =
      std::bit_width(isDefinition ? leaf_.definitionLevel : leaf_.repetitionLevel);
  if (header.type == PageType::DataV2) {
    const std::string_view bytes =
        in.bytes(isDefinition ? header.definitionSize : header.repetitionSize);
    return width == 0 ? HybridDecoder::zeros() : HybridDecoder(bytes, width);
  }
  if (width == 0) return HybridDecoder::zeros();
  if ((isDefinition ? header.definitionEncoding : header.repetitionEncoding) != Encoding::BitPacked)
    return {in.bytes(in.little<uint32_t>()), width};

  const char* packed = in.bytes(packedBytes(header.entries, width)).data();
  const Block wide((size_t{header.entries} + 8) * sizeof(uint64_t));
  unpackBig(packed, width, header.entries, wide.as<uint64_t>());
  const std::vector<uint32_t> levels(wide.as<uint64_t>(), wide.as<uint64_t>() + header.entries);
  std::string& runs = rewrittenLevels_[isDefinition];
  runs.clear();
  appendHybrid(levels.data(), header.entries, width, runs);
  runs.append(Block::kPadding, '\0');
  return {std::string_view(runs).substr(0, runs.size() - Block::kPadding), width};
}

void LeafReader::loadDictionary() {
  if (!dictionaryPage_) failDamaged("a column has codes but no dictionary");
  const uint32_t size = dictionaryPage_->header.entries;
  const std::string_view bytes = pages_.read(*dictionaryPage_, dictionaryBuffers_.page);
  PlainValues values{toPlain(leaf_, Encoding::Plain, bytes, size, dictionaryBuffers_.plain)};
  if (size > values.bytes.size()) failDamaged("a dictionary has too few values");
  dictionary_ = {newDictionaryId(), size, cellsInPlace(values, 0, size)};
  if (dictionary_.values != nullptr) return;
  dictionaryCells_.reserve(size * decoder_.type().width());
  decoder_.decode(values, {.count = size}, dictionaryCells_.data());
  dictionary_.values = dictionaryCells_.data();
  if (decoder_.type().physical() != Physical::Bytes) dictionaryBuffers_ = {};
}

void LeafReader::readCodes(const Picks& picks, uint32_t* codes) {
  if (picks.count == 0) return;
  if (picks.values == nullptr) {
    codes_.read(picks.shift, picks.count, codes);
    return checkCodes(codes, picks.count, dictionary_.size);
  }
  const uint32_t first = picks.values[0];
  const uint32_t span = picks.values[picks.count - 1] + 1 - first;
  if (picks.count * 4 < span) {
    codes_.pick(picks, codes);
    uint32_t largest = 0;
    for (uint32_t k = 0; k < picks.count; ++k) largest = std::max(largest, codes[picks.cells[k]]);
    return checkCodes(&largest, 1, dictionary_.size);
  }
  uint32_t all[kBatchRows + HybridDecoder::kOverrun];
  readCodes({span, picks.shift + first}, all);
  for (uint32_t k = 0; k < picks.count; ++k) codes[picks.cells[k]] = all[picks.values[k] - first];
}

const char* LeafReader::cellsInPlace(const PlainValues& values, uint64_t first,
                                     uint32_t count) const {
  const size_t width = decoder_.type().width();
  if (!decoder_.isIdentity() || (first + count) * width > values.bytes.size() ||
      reinterpret_cast<uintptr_t>(values.bytes.data()) % width != 0)
    return nullptr;
  return values.bytes.data() + first * width;
}

void LeafReader::keepPage() {
  if (keptCount_ == kept_.size()) kept_.emplace_back();
  std::swap(buffers_, kept_[keptCount_++]);
}

}  // namespace hqlc::parquet

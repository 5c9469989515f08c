#pragma once

#include "runtime/formats/parquet/page_reader.h"
#include "runtime/formats/parquet/values.h"

namespace hqlc::parquet {

/// The levels and values of one leaf, a page at a time. An entry is a value, a NULL or an empty
/// list; entries and values are numbered within the page, and must be asked for in order.
class LeafReader {
 public:
  LeafReader(const InputFile& input, const Footer& footer, const SchemaNode& leaf,
             const Type& wanted)
      : footer_(footer), leaf_(leaf), decoder_(footer, leaf, wanted), pages_(input, footer) {}

  const SchemaNode& leaf() const { return leaf_; }
  const ValueDecoder& decoder() const { return decoder_; }

  void start(size_t rowGroup);
  uint64_t chunkEntries() const { return chunkEntries_; }
  /// The entries of the chunk that the current page holds.
  RowRange page() const { return page_; }
  /// Reads the later page that holds this entry of the chunk, and none in between.
  void moveTo(uint64_t entry);

  HybridDecoder& definitions() { return definitions_; }
  HybridDecoder& repetitions() { return repetitions_; }

  /// Null unless the page holds codes.
  const Dictionary* dictionary() const { return hasCodes_ ? &dictionary_ : nullptr; }
  /// Needs the same room as `HybridDecoder::read`.
  void readCodes(const Picks& picks, uint32_t* codes);
  void readValues(const Picks& picks, char* cells) { decoder_.decode(values_, picks, cells); }
  /// The cells of these values if the page holds them as they are, or else null.
  const char* valuesInPlace(uint64_t first, uint32_t count) const {
    return hasCodes_ ? nullptr : cellsInPlace(values_, first, count);
  }

  /// Keeps the strings of the current page valid, past `moveTo`, until `releasePages`.
  void keepPage();
  void releasePages() { keptCount_ = 0; }

 private:
  struct PageBuffers {
    Block page;
    Block plain;
  };

  void loadPage(const PageReader::Page& page);
  HybridDecoder readLevels(const PageHeader& header, bool isDefinition, ByteReader& in);
  void loadDictionary();
  const char* cellsInPlace(const PlainValues& values, uint64_t first, uint32_t count) const;

  const Footer& footer_;
  const SchemaNode& leaf_;
  ValueDecoder decoder_;
  PageReader pages_;
  uint64_t chunkEntries_ = 0;
  RowRange page_;
  PageBuffers buffers_;
  /// The first `keptCount_` are in use, and the others wait to be used again.
  std::vector<PageBuffers> kept_;
  size_t keptCount_ = 0;

  HybridDecoder definitions_;
  HybridDecoder repetitions_;
  /// Levels in the obsolete bit-packed encoding, rewritten as runs.
  std::string rewrittenLevels_[2];
  bool hasCodes_ = false;
  HybridDecoder codes_;
  PlainValues values_;

  std::optional<PageReader::Page> dictionaryPage_;
  /// Its id is 0 until a page needs it.
  Dictionary dictionary_;
  PageBuffers dictionaryBuffers_;
  Block dictionaryCells_;
};

}  // namespace hqlc::parquet

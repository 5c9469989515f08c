#pragma once

#include "runtime/formats/parquet/chunk_writer.h"

namespace hqlc::parquet {

/// Collects what is said of each row group, for the end of the file.
class FooterWriter {
 public:
  /// The chunks lie one after another from `offset`, each with its dictionary first.
  void addRowGroup(const SchemaNode& root, const std::vector<WrittenChunk>& chunks, PageCodec codec,
                   uint64_t offset, uint64_t rows);
  /// With the length and magic that follow it.
  std::string finish(const SchemaNode& root) const;

 private:
  std::string groups_;
  size_t groupCount_ = 0;
  uint64_t rows_ = 0;
};

}  // namespace hqlc::parquet

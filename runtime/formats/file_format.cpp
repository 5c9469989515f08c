#include "runtime/formats/file_format.h"

#include "common/catalog/storage_formats.h"
#include "common/diagnostic.h"
#include "runtime/formats/orc/orc_format.h"
#include "runtime/formats/parquet/parquet_format.h"
#include "runtime/formats/text/text_format.h"

namespace hqlc {

std::unique_ptr<FileFormat> makeFileFormat(FileLayout layout) {
  switch (containerOfInputFormat(layout.storage.inputFormat)) {
    case Container::Text: return makeTextFormat(std::move(layout));
    case Container::Orc: return makeOrcFormat(std::move(layout));
    case Container::Parquet: return makeParquetFormat(std::move(layout));
    default: break;
  }
  fail("the input format {} is not supported: hqlc runs no Java code", layout.storage.inputFormat);
}

}  // namespace hqlc

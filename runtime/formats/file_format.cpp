#include "runtime/formats/file_format.h"

#include "common/catalog/storage_formats.h"
#include "common/diagnostic.h"
#include "runtime/formats/avro/avro_format.h"
#include "runtime/formats/hadoop/rc_file.h"
#include "runtime/formats/hadoop/sequence_file.h"
#include "runtime/formats/orc/orc_format.h"
#include "runtime/formats/parquet/parquet_format.h"
#include "runtime/formats/text/text_format.h"

namespace hqlc {

std::unique_ptr<FileFormat> makeFileFormat(FileLayout layout) {
  switch (containerOfInputFormat(layout.storage.inputFormat)) {
    case Container::Text: return makeTextFormat(std::move(layout));
    case Container::Sequence: return makeSequenceFormat(std::move(layout));
    case Container::RcFile: return makeRcFormat(std::move(layout));
    case Container::Avro: return makeAvroFormat(std::move(layout));
    case Container::Orc: return makeOrcFormat(std::move(layout));
    case Container::Parquet: return makeParquetFormat(std::move(layout));
    case Container::Unknown: break;
  }
  fail("the input format {} is not supported: hqlc runs no Java code", layout.storage.inputFormat);
}

}  // namespace hqlc

#include "runtime/formats/parquet/parquet_format.h"

#include "runtime/formats/parquet/parquet_file.h"
#include "runtime/formats/parquet/parquet_writer.h"
#include "runtime/formats/row_format.h"

namespace hqlc {
namespace {

class ParquetFormat final : public FileFormat {
 public:
  explicit ParquetFormat(FileLayout layout) : layout_(std::move(layout)) {}

  std::unique_ptr<DataFile> open(const FileInfo& file) const override {
    return namingFile(file.path, [&] { return parquet::openFile(file, layout_); });
  }
  std::unique_ptr<FileReader> reader(const ReadRequest& request) const override {
    return makeColumnarReader(request, layout_.columns.size());
  }
  std::unique_ptr<FileWriter> writer(OutputStream& out) const override {
    return parquet::makeWriter(layout_, out);
  }
  void checkLoadable(const FileInfo& file) const override {
    requireContainer(file, Container::Parquet);
  }

 private:
  FileLayout layout_;
};

}  // namespace

std::unique_ptr<FileFormat> makeParquetFormat(FileLayout layout) {
  return std::make_unique<ParquetFormat>(std::move(layout));
}

}  // namespace hqlc

#include "runtime/formats/orc/orc_format.h"

#include "runtime/formats/orc/orc_file.h"
#include "runtime/formats/orc/write/orc_writer.h"
#include "runtime/formats/row_format.h"

namespace hqlc {
namespace {

class OrcFormat final : public FileFormat {
 public:
  explicit OrcFormat(FileLayout layout) : layout_(std::move(layout)) {}

  std::unique_ptr<DataFile> open(const FileInfo& file) const override {
    return namingFile(file.path, [&] { return orc::openFile(file, layout_); });
  }
  std::unique_ptr<FileReader> reader(const ReadRequest& request) const override {
    return makeColumnarReader(request, layout_.columns.size());
  }
  std::unique_ptr<FileWriter> writer(OutputStream& out) const override {
    return orc::makeWriter(layout_, out);
  }
  void checkLoadable(const FileInfo& file) const override {
    requireContainer(file, Container::Orc);
  }

 private:
  FileLayout layout_;
};

}  // namespace

std::unique_ptr<FileFormat> makeOrcFormat(FileLayout layout) {
  return std::make_unique<OrcFormat>(std::move(layout));
}

}  // namespace hqlc

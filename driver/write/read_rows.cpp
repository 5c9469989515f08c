#include "driver/write/read_rows.h"

#include "runtime/scheduler.h"

namespace hqlc {
namespace {

Vector withoutDictionary(const ColumnData& column, uint32_t rows, const VectorBuffer& buffer) {
  if (column.dictionary == nullptr) return column.vector;
  const Vector values{column.dictionary->values};
  const size_t width = buffer.width();
  for (uint32_t row = 0; row < rows; ++row) {
    if (column.vector.nulls[row] != 0) continue;
    Datum::load(values.as<char>() + column.vector.as<uint32_t>()[row] * width, width)
        .store(buffer.data<char>() + row * width, width);
  }
  return {buffer.data<char>(), column.vector.nulls};
}

}  // namespace

void readRows(const FileFormat& format, const std::vector<Column>& columns,
              const std::vector<size_t>& wanted, const FileInfo& file,
              const std::function<void(const Batch&)>& consume) {
  if (file.size == 0) return;
  const VectorBuffer allNull(sizeof(StringRef));
  for (uint32_t row = 0; row < kBatchRows; ++row) allNull.set(row, Datum());
  Batch batch{std::vector(columns.size(), allNull.vector())};
  std::vector<VectorBuffer> buffers;
  for (const size_t column : wanted) buffers.emplace_back(columns[column].type.width());

  const std::unique_ptr<DataFile> opened = format.open(file);
  const std::unique_ptr<FileReader> reader = format.reader({{wanted.begin(), wanted.end()}});
  for (size_t split = 0; split < opened->splitCount(); ++split) {
    reader->start(*opened, split);
    while ((batch.rows = reader->nextBatch()) != 0) {
      checkCancelled();
      for (size_t index = 0; index < wanted.size(); ++index) {
        batch.columns[wanted[index]] = withoutDictionary(
            reader->read(wanted[index], Selection::all(batch.rows)), batch.rows, buffers[index]);
      }
      consume(batch);
    }
  }
}

uint64_t countRows(const FileFormat& format, const FileInfo& file) {
  if (file.size == 0) return 0;
  if (const std::optional<uint64_t> recorded = format.open(file)->rowCount()) return *recorded;
  uint64_t rows = 0;
  readRows(format, {}, {}, file, [&](const Batch& batch) { rows += batch.rows; });
  return rows;
}

}  // namespace hqlc

#include "runtime/formats/columnar/columnar_file.h"

#include <algorithm>
#include <atomic>

#include "common/strings.h"
#include "runtime/formats/bytes.h"

namespace hqlc {
namespace {

uint64_t newId() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

class MissingColumn final : public ColumnReader {
 public:
  MissingColumn() {
    std::memset(cells_.data<char>(), 0, kBatchRows * cells_.width());
    std::memset(cells_.nulls(), 1, kBatchRows);
  }
  void start(size_t) override {}
  ColumnData read(BatchPlace, Selection) override { return {cells_.vector()}; }

 private:
  VectorBuffer cells_{sizeof(StringRef)};
};

class ColumnarReader final : public FileReader {
 public:
  ColumnarReader(ReadRequest request, size_t columnCount)
      : request_(std::move(request)), columns_(columnCount) {}

  void start(const DataFile& file, size_t split) override {
    file_ = &static_cast<const ColumnarFile&>(file);
    if (std::exchange(fileId_, file_->id()) != file_->id()) {
      for (OpenColumn& column : columns_) column.reader.reset();
      fields_.clear();
      input_ = InputFile(file_->path());
    }
    for (OpenColumn& column : columns_) column.isStarted = false;
    for (auto& [place, field] : fields_) field.isStarted = false;
    split_ = split;
    wanted_ = namingFile(file_->path(),
                         [&] { return file_->wantedRows(input_, split, request_.ranges); });
    nextRange_ = 0;
  }

  void narrow(uint64_t first, uint64_t end) override {
    const uint64_t before = file_->rowsOf(split_).begin;
    wanted_ = intersect(wanted_, {{before + first, before + end}});
  }

  uint32_t nextBatch() override {
    if (nextRange_ == wanted_.size()) return 0;
    RowRange& left = wanted_[nextRange_];
    const uint32_t rows = std::min<uint64_t>(left.end - left.begin, kBatchRows);
    batch_ = {left.begin, rows};
    left.begin += rows;
    if (left.begin == left.end) ++nextRange_;
    return rows;
  }

  ColumnData read(uint32_t column, Selection rows) override {
    return namingFile(file_->path(), [&] {
      const OpenColumn& open = started(column);
      const ColumnData data = open.reader->read(batch_, rows);
      if (!open.mayHaveNulls && data.vector.nulls != kNoNulls) checkNoNulls(data.vector, rows);
      return data;
    });
  }

  std::optional<ColumnData> readField(uint32_t column, const std::vector<uint32_t>& path,
                                      Selection rows) override {
    return namingFile(file_->path(), [&]() -> std::optional<ColumnData> {
      const auto [entry, isNew] = fields_.try_emplace({column, path});
      OpenColumn& open = entry->second;
      if (isNew) open.reader = file_->fieldReader(input_, column, path);
      if (open.reader == nullptr) return std::nullopt;
      if (!std::exchange(open.isStarted, true)) open.reader->start(split_);
      return open.reader->read(batch_, rows);
    });
  }

  int64_t rowOffset(uint32_t row) const override {
    return static_cast<int64_t>(file_->rowsBefore(split_) + batch_.firstRow + row);
  }

 private:
  struct OpenColumn {
    std::unique_ptr<ColumnReader> reader;
    bool isStarted = false;
    bool mayHaveNulls = true;
  };

  const OpenColumn& started(uint32_t column) {
    OpenColumn& open = columns_[column];
    if (open.reader == nullptr) {
      const auto fields = request_.fields.find(column);
      open.reader = file_->columnReader(
          input_, column, fields != request_.fields.end() ? &fields->second : nullptr);
      if (open.reader == nullptr) open.reader = std::make_unique<MissingColumn>();
      open.mayHaveNulls = file_->summary(column).mayHaveNulls;
    }
    if (!std::exchange(open.isStarted, true)) open.reader->start(split_);
    return open;
  }

  // Code that was compiled on the footer's word would take the cell of a NULL for a value.
  static void checkNoNulls(const Vector& vector, Selection rows) {
    for (const uint32_t row : rows)
      if (vector.nulls[row] != 0) failDamaged("a column has a NULL that its statistics deny");
  }

  ReadRequest request_;
  const ColumnarFile* file_ = nullptr;
  uint64_t fileId_ = 0;
  InputFile input_;
  std::vector<OpenColumn> columns_;
  std::map<std::pair<uint32_t, std::vector<uint32_t>>, OpenColumn> fields_;
  size_t split_ = 0;
  RowRanges wanted_;
  size_t nextRange_ = 0;
  BatchPlace batch_;
};

}  // namespace

ColumnarFile::ColumnarFile(std::string path) : path_(std::move(path)), id_(newId()) {}

std::unique_ptr<FileReader> makeColumnarReader(const ReadRequest& request, size_t columnCount) {
  return std::make_unique<ColumnarReader>(request, columnCount);
}

Type keepingOnly(const FieldNames* fields, const Type& type) {
  if (fields == nullptr) return type;
  std::vector<Field> renamed(type.fields().begin(), type.fields().end());
  for (Field& field : renamed) {
    if (!fields->contains(field.name)) field.name += '\0';
  }
  return Type::structOf(std::move(renamed));
}

uint64_t newDictionaryId() { return newId(); }

void checkCodes(const uint32_t* codes, uint32_t count, uint32_t size) {
  // The top bit stays clear only for codes in range; unlike a comparison, this vectorises well.
  uint32_t signs = 0;
  for (uint32_t i = 0; i < count; ++i) signs |= codes[i] | (size - 1 - codes[i]);
  if (signs >> 31 != 0) failDamaged("a code lies outside its dictionary");
}

std::optional<std::string_view> findOption(const FileLayout& layout, std::string_view key) {
  if (const auto property = lookup(layout.properties, key)) return property;
  return layout.settings != nullptr ? layout.settings->find(key) : std::nullopt;
}

std::optional<bool> findFlagOption(const FileLayout& layout, std::string_view key) {
  const std::string text = toLower(trim(findOption(layout, key).value_or("")));
  return text == "true" || text == "false" ? std::optional(text == "true") : std::nullopt;
}

std::optional<uint64_t> findSizeOption(const FileLayout& layout, std::string_view key) {
  const auto text = findOption(layout, key);
  if (!text) return std::nullopt;
  const auto number = toInteger(trim(*text));
  if (!number || *number < 0) fail("{} must be a whole number, not '{}'", key, *text);
  return *number;
}

}  // namespace hqlc

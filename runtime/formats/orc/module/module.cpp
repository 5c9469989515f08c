#include "runtime/formats/orc/module/module.h"

#include <malloc.h>

#include <numeric>
#include <orc/Exceptions.hh>
#include <orc/OrcFile.hh>

#include "common/values/calendar.h"
#include "common/values/nested.h"

namespace orc {
// The library exports this, but installs no header for it. liblzo itself is under the GPL.
uint64_t lzoDecompress(const char* input, const char* inputEnd, char* out, char* outEnd);
}  // namespace orc

namespace apache = ::orc;

namespace hqlc::orc {
namespace {

std::unique_ptr<apache::Type> apacheType(const ModuleType& type) {
  const auto child = [&](size_t index) { return apacheType(type.children[index]); };
  switch (type.kind) {
    case TypeKind::Boolean: return apache::createPrimitiveType(apache::BOOLEAN);
    case TypeKind::TinyInt: return apache::createPrimitiveType(apache::BYTE);
    case TypeKind::SmallInt: return apache::createPrimitiveType(apache::SHORT);
    case TypeKind::Int: return apache::createPrimitiveType(apache::INT);
    case TypeKind::BigInt: return apache::createPrimitiveType(apache::LONG);
    case TypeKind::Float: return apache::createPrimitiveType(apache::FLOAT);
    case TypeKind::Double: return apache::createPrimitiveType(apache::DOUBLE);
    case TypeKind::Decimal: return apache::createDecimalType(type.precision, type.scale);
    case TypeKind::String: return apache::createPrimitiveType(apache::STRING);
    case TypeKind::Varchar: return apache::createCharType(apache::VARCHAR, type.length);
    case TypeKind::Char: return apache::createCharType(apache::CHAR, type.length);
    case TypeKind::Binary: return apache::createPrimitiveType(apache::BINARY);
    case TypeKind::Date: return apache::createPrimitiveType(apache::DATE);
    case TypeKind::Timestamp: return apache::createPrimitiveType(apache::TIMESTAMP);
    case TypeKind::TimestampLocalTz: return apache::createPrimitiveType(apache::TIMESTAMP_INSTANT);
    case TypeKind::Array: return apache::createListType(child(0));
    case TypeKind::Map: return apache::createMapType(child(0), child(1));
    case TypeKind::Union: {
      auto result = apache::createUnionType();
      for (size_t i = 0; i < type.children.size(); ++i) result->addUnionChild(child(i));
      return result;
    }
    default: {
      auto result = apache::createStructType();
      for (size_t i = 0; i < type.children.size(); ++i)
        result->addStructField(type.children[i].name, child(i));
      return result;
    }
  }
}

/// A value's bytes as `NestedView::raw` gives them; no data at all for NULL.
using Raw = std::string_view;

Raw memberOf(const NestedView& value, uint32_t index) {
  return value.isNull(index) ? Raw() : value.raw(index);
}

void fill(const ModuleType& type, const std::vector<Raw>& values, apache::ColumnVectorBatch& batch);

/// Calls `set(row, value)` for the values that are not NULL.
template <typename T, typename Set>
void forEachValue(const std::vector<Raw>& values, Set&& set) {
  for (size_t row = 0; row < values.size(); ++row)
    if (values[row].data() != nullptr) set(row, loadLittle<T>(values[row].data()));
}

template <typename T, typename Target>
void fillNumbers(const std::vector<Raw>& values, apache::DataBuffer<Target>& target) {
  forEachValue<T>(values, [data = target.data()](size_t row, T value) { data[row] = value; });
}

void fillDecimals(const ModuleType& type, const std::vector<Raw>& values,
                  apache::ColumnVectorBatch& batch) {
  if (type.width == sizeof(int64_t))
    return fillNumbers<int64_t>(values, static_cast<apache::Decimal64VectorBatch&>(batch).values);
  auto& wide = static_cast<apache::Decimal128VectorBatch&>(batch);
  forEachValue<__int128>(values, [&](size_t row, __int128 value) {
    wide.values[row] = {static_cast<int64_t>(value >> 64), static_cast<uint64_t>(value)};
  });
}

void fillTimestamps(const std::vector<Raw>& values, apache::TimestampVectorBatch& batch) {
  forEachValue<__int128>(values, [&](size_t row, __int128 value) {
    const auto [seconds, nanos] = splitTimestamp(value);
    // Written the usual way, the last second of 1969 would read back as the first of 1970.
    const bool isAmbiguous = seconds == -1 && nanos > 999'999;
    batch.data[row] = isAmbiguous ? 0 : seconds;
    batch.nanoseconds[row] = isAmbiguous ? nanos - kNanosPerSecond : nanos;
  });
}

void fillStrings(const std::vector<Raw>& values, apache::StringVectorBatch& batch) {
  for (size_t row = 0; row < values.size(); ++row) {
    batch.data[row] = const_cast<char*>(values[row].data());
    batch.length[row] = static_cast<int64_t>(values[row].size());
  }
}

void fillStructs(const ModuleType& type, const std::vector<Raw>& values,
                 apache::StructVectorBatch& batch) {
  std::vector<Raw> members(values.size());
  for (uint32_t field = 0; field < type.children.size(); ++field) {
    for (size_t row = 0; row < values.size(); ++row)
      if (values[row].data() != nullptr) members[row] = memberOf(NestedView(values[row]), field);
    fill(type.children[field], members, *batch.fields[field]);
  }
}

void fillRepeated(const ModuleType& type, const std::vector<Raw>& values,
                  apache::DataBuffer<int64_t>& offsets,
                  const std::vector<apache::ColumnVectorBatch*>& children) {
  std::vector<std::vector<Raw>> members(children.size());
  offsets[0] = 0;
  for (size_t row = 0; row < values.size(); ++row) {
    if (values[row].data() != nullptr) {
      const NestedView value(values[row]);
      for (uint32_t i = 0; i < value.size(); ++i)
        members[i % members.size()].push_back(memberOf(value, i));
    }
    offsets[row + 1] = static_cast<int64_t>(members[0].size());
  }
  for (size_t i = 0; i < children.size(); ++i) fill(type.children[i], members[i], *children[i]);
}

// The library gives each NULL union a value in an alternative, which would shift all later ones.
// So these extra values go last, where no reader gets to them, as long as the stripe then ends.
void fillUnions(const ModuleType& type, const std::vector<Raw>& values,
                apache::UnionVectorBatch& batch) {
  std::vector<std::vector<Raw>> members(type.children.size());
  size_t nulls = 0;
  for (size_t row = 0; row < values.size(); ++row) {
    const bool isNull = values[row].data() == nullptr;
    const int32_t tag = isNull ? 0 : loadLittle<int32_t>(NestedView(values[row]).raw(0).data());
    batch.tags[row] = tag;
    batch.offsets[row] = members[tag].size();
    if (!isNull) members[tag].push_back(memberOf(NestedView(values[row]), 1));
    nulls += isNull;
  }
  members[0].resize(members[0].size() + nulls);
  for (size_t i = 0; i < members.size(); ++i)
    fill(type.children[i], members[i], *batch.children[i]);
}

void fill(const ModuleType& type, const std::vector<Raw>& values,
          apache::ColumnVectorBatch& batch) {
  batch.resize(values.size());
  batch.numElements = values.size();
  batch.hasNulls = false;
  for (size_t row = 0; row < values.size(); ++row) {
    batch.notNull[row] = values[row].data() != nullptr;
    batch.hasNulls |= values[row].data() == nullptr;
  }
  const auto integers = [&]() -> auto& {
    return static_cast<apache::LongVectorBatch&>(batch).data;
  };
  const auto doubles = [&]() -> auto& {
    return static_cast<apache::DoubleVectorBatch&>(batch).data;
  };
  switch (type.kind) {
    case TypeKind::Boolean: return fillNumbers<uint8_t>(values, integers());
    case TypeKind::TinyInt:
    case TypeKind::SmallInt:
    case TypeKind::Int:
    case TypeKind::Date: return fillNumbers<int32_t>(values, integers());
    case TypeKind::BigInt: return fillNumbers<int64_t>(values, integers());
    case TypeKind::Float: return fillNumbers<float>(values, doubles());
    case TypeKind::Double: return fillNumbers<double>(values, doubles());
    case TypeKind::Decimal: return fillDecimals(type, values, batch);
    case TypeKind::Timestamp:
    case TypeKind::TimestampLocalTz:
      return fillTimestamps(values, static_cast<apache::TimestampVectorBatch&>(batch));
    case TypeKind::Array: {
      auto& lists = static_cast<apache::ListVectorBatch&>(batch);
      return fillRepeated(type, values, lists.offsets, {lists.elements.get()});
    }
    case TypeKind::Map: {
      auto& maps = static_cast<apache::MapVectorBatch&>(batch);
      return fillRepeated(type, values, maps.offsets, {maps.keys.get(), maps.elements.get()});
    }
    case TypeKind::Struct:
      return fillStructs(type, values, static_cast<apache::StructVectorBatch&>(batch));
    case TypeKind::Union:
      return fillUnions(type, values, static_cast<apache::UnionVectorBatch&>(batch));
    default: return fillStrings(values, static_cast<apache::StringVectorBatch&>(batch));
  }
}

class CountingPool final : public apache::MemoryPool {
 public:
  size_t bytes() const { return bytes_; }
  char* malloc(uint64_t size) override {
    void* memory = std::malloc(size);
    if (memory == nullptr) throw std::bad_alloc();
    bytes_ += malloc_usable_size(memory);
    return static_cast<char*>(memory);
  }
  void free(char* memory) override {
    bytes_ -= malloc_usable_size(memory);
    std::free(memory);
  }

 private:
  size_t bytes_ = 0;
};

class Output final : public apache::OutputStream {
 public:
  explicit Output(hqlc::OutputStream& out) : out_(out) {}
  uint64_t getLength() const override { return length_; }
  uint64_t getNaturalWriteSize() const override { return uint64_t{128} * 1024; }
  const std::string& getName() const override { return name_; }
  void write(const void* data, size_t size) override {
    out_.write({static_cast<const char*>(data), size});
    length_ += size;
  }
  void close() override {}
  void flush() override {}

 private:
  hqlc::OutputStream& out_;
  std::string name_ = "ORC file";
  uint64_t length_ = 0;
};

apache::WriterOptions apacheOptions(const WriterSettings& settings, const apache::Type& row) {
  apache::WriterOptions options;
  options.setCompression(static_cast<apache::CompressionKind>(settings.compression.kind))
      .setCompressionBlockSize(settings.compression.blockSize)
      .setMemoryBlockSize(std::gcd(settings.compression.blockSize, uint64_t{16} * 1024))
      .setOutputBufferCapacity(uint64_t{16} * 1024)
      .setStripeSize(settings.stripeSize)
      .setRowIndexStride(settings.indexStride)
      .setDictionaryKeySizeThreshold(settings.dictionaryThreshold)
      .setBloomFilterFPP(settings.bloomFilterFalsePositives);
  if (settings.isVersion11) options.setFileVersion(apache::FileVersion::v_0_11());
  std::set<uint64_t> filtered;
  for (const uint32_t column : settings.bloomFilterColumns)
    filtered.insert(row.getSubtype(column)->getColumnId());
  options.setColumnsUseBloomFilter(filtered);
  return options;
}

bool hasUnion(const ModuleType& type) {
  return type.kind == TypeKind::Union ||
         std::any_of(type.children.begin(), type.children.end(), hasUnion);
}

class Writer final : public ModuleWriter {
 public:
  Writer(const ModuleType& row, const WriterSettings& settings, hqlc::OutputStream& out)
      : row_(row), type_(apacheType(row)), output_(out) {
    apache::WriterOptions options = apacheOptions(settings, *type_);
    // For `fillUnions`: each batch is then encoded in one piece, and is a stripe.
    if (hasUnion(row)) options.setRowIndexStride(0).setStripeSize(1).setColumnsUseBloomFilter({});
    writer_ = apache::createWriter(*type_, &output_, options.setMemoryPool(&pool_));
    batch_ = writer_->createRowBatch(kBatchRows);
  }

  void add(const Vector* columns, uint32_t rows) override {
    const uint32_t step = hasUnion(row_) ? rows : kBatchRows;
    for (uint32_t first = 0; first < rows; first += step)
      addBatch(columns, first, std::min(step, rows - first));
  }

  size_t bufferedBytes() const override { return pool_.bytes(); }
  void endStripe() override { writer_->writeIntermediateFooter(); }
  void finish() override { writer_->close(); }

 private:
  void addBatch(const Vector* columns, size_t first, uint32_t rows) {
    auto& batch = static_cast<apache::StructVectorBatch&>(*batch_);
    batch.resize(rows);
    std::vector<Raw> values(rows);
    for (size_t i = 0; i < row_.children.size(); ++i) {
      const ModuleType& type = row_.children[i];
      const bool isBytes = Type(type.kind).physical() == Physical::Bytes;
      for (size_t row = first; row < first + rows; ++row) {
        values[row - first] = columns[i].nulls[row] != 0 ? Raw()
                              : isBytes                  ? columns[i].as<StringRef>()[row].view()
                                        : Raw(columns[i].as<char>() + row * type.width, type.width);
      }
      fill(type, values, *batch.fields[i]);
    }
    batch.numElements = rows;
    writer_->add(batch);
  }

  ModuleType row_;
  std::unique_ptr<apache::Type> type_;
  Output output_;
  CountingPool pool_;
  std::unique_ptr<apache::Writer> writer_;
  std::unique_ptr<apache::ColumnVectorBatch> batch_;
};

class ApacheModule final : public Module {
  std::unique_ptr<ModuleWriter> writer(const ModuleType& row, const WriterSettings& settings,
                                       hqlc::OutputStream& out) const override {
    return std::make_unique<Writer>(row, settings, out);
  }

  std::optional<size_t> decompressLzo(std::string_view input, char* out,
                                      size_t capacity) const override {
    try {
      return apache::lzoDecompress(input.data(), input.data() + input.size(), out, out + capacity);
    } catch (const apache::ParseError&) {
      return std::nullopt;
    }
  }
};

}  // namespace
}  // namespace hqlc::orc

const hqlc::orc::Module* hqlcOrcModule() {
  static const hqlc::orc::ApacheModule kModule;
  return &kModule;
}

#include "runtime/formats/orc/orc_writer.h"

#include <dlfcn.h>

#include "common/strings.h"
#include "runtime/formats/columnar/columnar_file.h"
#include "runtime/formats/orc/module/module.h"

namespace hqlc::orc {
namespace {

// Apache's writer takes about a megabyte for each column before it has any rows. So rows are held
// here until there are many, and a thousand small files need only one such writer at a time.
constexpr size_t kBytesWorthAWriter = size_t{4} << 20;
constexpr size_t kBytesWorthFlushing = size_t{1} << 20;

ModuleType moduleType(const std::string& name, const Type& type) {
  if (type.isInterval() || type.is(TypeKind::Null))
    fail("ORC cannot hold '{}', which is of type {}", name, type.toString());
  ModuleType result{name, type.kind(), type.width(), type.precision(), type.scale(), type.length()};
  if (!type.isNested()) return result;
  for (const Field& field : type.fields())
    result.children.push_back(moduleType(field.name, field.type));
  return result;
}

/// Hive reads each option from the table's properties, or else from a setting of an older name.
std::string option(const FileLayout& layout, std::string_view key, std::string_view setting,
                   std::string_view otherwise) {
  return toUpper(
      trim(findOption(layout, key).value_or(findOption(layout, setting).value_or(otherwise))));
}

uint64_t sizeOption(const FileLayout& layout, std::string_view key, std::string_view setting,
                    uint64_t otherwise) {
  return findSizeOption(layout, key).value_or(findSizeOption(layout, setting).value_or(otherwise));
}

double fractionOption(const FileLayout& layout, std::string_view key, std::string_view setting,
                      std::string_view otherwise) {
  const std::string text = option(layout, key, setting, otherwise);
  char* end = nullptr;
  const double fraction = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0' || !(fraction >= 0))
    fail("{} must be a fraction, not '{}'", key, text);
  return fraction;
}

CompressionKind compressionOf(const FileLayout& layout) {
  const std::string name = option(layout, "orc.compress", "hive.exec.orc.default.compress", "ZLIB");
  if (name == "NONE") return CompressionKind::None;
  if (name == "ZLIB") return CompressionKind::Zlib;
  if (name == "SNAPPY") return CompressionKind::Snappy;
  if (name == "LZ4") return CompressionKind::Lz4;
  if (name == "ZSTD") return CompressionKind::Zstd;
  fail("cannot write ORC with orc.compress={}; use NONE, ZLIB, SNAPPY, LZ4 or ZSTD", name);
}

WriterSettings settingsOf(const FileLayout& layout) {
  WriterSettings settings;
  constexpr uint64_t kSmallestBlock = 1024;
  constexpr uint64_t kLargestBlock = uint64_t{4} << 20;
  settings.compression = {compressionOf(layout),
                          std::clamp(sizeOption(layout, "orc.compress.size",
                                                "hive.exec.orc.default.buffer.size", 64 << 10),
                                     kSmallestBlock, kLargestBlock)};
  settings.stripeSize =
      sizeOption(layout, "orc.stripe.size", "hive.exec.orc.default.stripe.size", 64 << 20);
  if (findFlagOption(layout, "orc.create.index").value_or(true)) {
    settings.indexStride = sizeOption(layout, "orc.row.index.stride",
                                      "hive.exec.orc.default.row.index.stride", 10'000);
  }
  settings.dictionaryThreshold = fractionOption(
      layout, "orc.dictionary.key.threshold", "hive.exec.orc.dictionary.key.size.threshold", "0.8");
  settings.isVersion11 =
      option(layout, "orc.write.format", "hive.exec.orc.write.format", "") == "0.11";
  settings.bloomFilterFalsePositives =
      fractionOption(layout, "orc.bloom.filter.fpp", "orc.default.bloom.fpp", "0.05");
  for (const auto name : split(findOption(layout, "orc.bloom.filter.columns").value_or(""), ',')) {
    for (uint32_t i = 0; i < layout.columns.size(); ++i)
      if (trim(name) == "*" || equalsIgnoreCase(trim(name), layout.columns[i].name))
        settings.bloomFilterColumns.push_back(i);
  }
  return settings;
}

template <typename Work>
void callModule(Work&& work) {
  try {
    work();
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    fail("cannot write ORC: {}", error.what());
  }
}

class OrcWriter final : public FileWriter {
 public:
  OrcWriter(const FileLayout& layout, OutputStream& out)
      : layout_(layout), settings_(settingsOf(layout)), out_(out), held_(layout.columns.size()) {
    for (const Column& column : layout.columns)
      row_.children.push_back(moduleType(column.name, column.type));
  }

  void write(const Batch& batch, Selection rows) override {
    for (size_t i = 0; i < held_.size(); ++i) hold(i, batch.columns[i], rows);
    heldRows_ += rows.count;
    if (heldBytes() >= kBytesWorthAWriter) passOn();
  }

  size_t bufferedBytes() const override {
    return heldBytes() + (writer_ != nullptr ? writer_->bufferedBytes() : 0);
  }

  void flush() override {
    if (writer_ == nullptr && heldBytes() < kBytesWorthFlushing) return;
    passOn();
    callModule([&] { writer_->endStripe(); });
  }

  void finish() override {
    passOn();
    callModule([&] { writer_->finish(); });
    writer_.reset();
  }

 private:
  struct HeldColumn {
    Block cells;
    Block nulls;
  };

  void hold(size_t column, const Vector& vector, Selection rows) {
    const Type& type = layout_.columns[column].type;
    const Physical physical = type.physical();
    const size_t width = type.width();
    auto& [cells, nulls] = held_[column];
    cells.reserve((heldRows_ + rows.count) * width, heldRows_ * width);
    nulls.reserve(heldRows_ + rows.count, heldRows_);
    size_t at = heldRows_;
    for (const uint32_t row : rows) {
      nulls.as<uint8_t>()[at] = vector.nulls[row];
      keep(vector.at(row, width), physical, strings_).store(cells.data() + at++ * width, width);
    }
  }

  size_t heldBytes() const {
    size_t bytes = strings_.bytes();
    for (const HeldColumn& column : held_) bytes += column.cells.size() + column.nulls.size();
    return bytes;
  }

  void passOn() {
    callModule([&] {
      if (writer_ == nullptr) writer_ = loadModule().writer(row_, settings_, out_);
      std::vector<Vector> vectors;
      for (const auto& [cells, nulls] : held_)
        vectors.push_back({cells.data(), nulls.as<uint8_t>()});
      writer_->add(vectors.data(), heldRows_);
    });
    for (HeldColumn& column : held_) column = {};
    strings_ = Arena();
    heldRows_ = 0;
  }

  const FileLayout& layout_;
  ModuleType row_;
  WriterSettings settings_;
  OutputStream& out_;
  std::vector<HeldColumn> held_;
  size_t heldRows_ = 0;
  Arena strings_;
  std::unique_ptr<ModuleWriter> writer_;
};

}  // namespace

const Module& loadModule() {
  static const Module* const kModule = [] {
    void* library = dlopen("libhqlc_orc.so", RTLD_LAZY);
    void* entry = library != nullptr ? dlsym(library, "hqlcOrcModule") : nullptr;
    if (entry == nullptr) fail("cannot load the module for ORC: {}", dlerror());
    return reinterpret_cast<decltype(&hqlcOrcModule)>(entry)();
  }();
  return *kModule;
}

std::unique_ptr<FileWriter> makeWriter(const FileLayout& layout, OutputStream& out) {
  return std::make_unique<OrcWriter>(layout, out);
}

}  // namespace hqlc::orc

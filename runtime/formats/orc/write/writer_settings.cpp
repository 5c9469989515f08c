#include "runtime/formats/orc/write/writer_settings.h"

#include "common/strings.h"
#include "runtime/formats/columnar/columnar_file.h"

namespace hqlc::orc {
namespace {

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

}  // namespace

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
  if (settings.bloomFilterFalsePositives == 0 || settings.bloomFilterFalsePositives >= 1)
    fail("orc.bloom.filter.fpp must be above 0 and below 1");
  for (const auto name : split(findOption(layout, "orc.bloom.filter.columns").value_or(""), ',')) {
    for (uint32_t i = 0; i < layout.columns.size(); ++i)
      if (trim(name) == "*" || equalsIgnoreCase(trim(name), layout.columns[i].name))
        settings.bloomFilterColumns.push_back(i);
  }
  return settings;
}

}  // namespace hqlc::orc

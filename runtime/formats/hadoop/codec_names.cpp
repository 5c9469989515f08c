#include "runtime/formats/hadoop/codec_names.h"

#include "common/diagnostic.h"
#include "common/strings.h"

namespace hqlc {
namespace {

constexpr HadoopCodec kCodecs[] = {
    {Codec::Zlib, "org.apache.hadoop.io.compress.DefaultCodec", ".deflate"},
    {Codec::Zlib, "org.apache.hadoop.io.compress.DeflateCodec", ".deflate"},
    {Codec::Gzip, "org.apache.hadoop.io.compress.GzipCodec", ".gz"},
    {Codec::Bzip2, "org.apache.hadoop.io.compress.BZip2Codec", ".bz2"},
    {Codec::HadoopSnappy, "org.apache.hadoop.io.compress.SnappyCodec", ".snappy"},
    {Codec::HadoopLz4, "org.apache.hadoop.io.compress.Lz4Codec", ".lz4"},
    {Codec::Zstd, "org.apache.hadoop.io.compress.ZStandardCodec", ".zst"},
};

std::string_view outputCodecClass(const Settings& settings) {
  return renamedSetting(settings, "mapreduce.output.fileoutputformat.compress.codec",
                        "mapred.output.compression.codec", kCodecs[0].className);
}

}  // namespace

HadoopCodec codecOfClass(std::string_view className) {
  for (const HadoopCodec& codec : kCodecs) {
    if (codec.className == trim(className)) return codec;
  }
  fail(
      "the codec {} is not supported; use DefaultCodec, GzipCodec, BZip2Codec, SnappyCodec, "
      "Lz4Codec or ZStandardCodec of org.apache.hadoop.io.compress",
      className);
}

HadoopCodec codecOfPath(std::string_view path) {
  for (const HadoopCodec& codec : kCodecs) {
    if (path.ends_with(codec.extension)) return codec;
  }
  if (path.ends_with(".lzo") || path.ends_with(".lzo_deflate")) {
    fail("cannot read {}: LZO is not supported; unpack it with lzop", path);
  }
  return {};
}

bool asksForLzoOutput(const Settings& settings) {
  return settings.flag("hive.exec.compress.output") &&
         trim(outputCodecClass(settings)).starts_with("com.hadoop.compression.lzo.");
}

HadoopCodec outputCodec(const Settings& settings) {
  if (!settings.flag("hive.exec.compress.output") || asksForLzoOutput(settings)) return {};
  return codecOfClass(outputCodecClass(settings));
}

std::string_view renamedSetting(const Settings& settings, std::string_view key,
                                std::string_view olderKey, std::string_view otherwise) {
  return settings.find(key).value_or(settings.find(olderKey).value_or(otherwise));
}

}  // namespace hqlc

#pragma once

#include "runtime/formats/file_format.h"
#include "runtime/formats/orc/stream.h"

// What hqlc asks of the module that wraps Apache's ORC library. Loading that library takes longer
// than a small query, so only statements that need it do. The module cannot call into hqlc: it uses
// plain data, inline functions and virtual calls, and reports errors as std::exception.
namespace hqlc::orc {

struct ModuleType {
  std::string name;
  TypeKind kind = TypeKind::Struct;
  size_t width = 0;
  int precision = 0;
  int scale = 0;
  int length = 0;
  std::vector<ModuleType> children;
};

struct WriterSettings {
  Compression compression;
  uint64_t stripeSize = 0;
  /// 0 for no index.
  uint64_t indexStride = 0;
  double dictionaryThreshold = 0;
  bool isVersion11 = false;
  /// Places among the table's columns.
  std::vector<uint32_t> bloomFilterColumns;
  double bloomFilterFalsePositives = 0;
};

class ModuleWriter {
 public:
  virtual ~ModuleWriter() = default;
  /// One vector for each column.
  virtual void add(const Vector* columns, uint32_t rows) = 0;
  virtual size_t bufferedBytes() const = 0;
  virtual void endStripe() = 0;
  virtual void finish() = 0;
};

class Module {
 public:
  virtual std::unique_ptr<ModuleWriter> writer(const ModuleType& row,
                                               const WriterSettings& settings,
                                               OutputStream& out) const = 0;
  /// Gives the size of the result, or nothing if the input is damaged.
  virtual std::optional<size_t> decompressLzo(std::string_view input, char* out,
                                              size_t capacity) const = 0;

 protected:
  ~Module() = default;
};

/// Loads it on the first call.
const Module& loadModule();

}  // namespace hqlc::orc

extern "C" __attribute__((visibility("default"))) const hqlc::orc::Module* hqlcOrcModule();

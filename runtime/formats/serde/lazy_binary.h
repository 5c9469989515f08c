#pragma once

#include "runtime/formats/bytes.h"
#include "runtime/formats/serde/builder_stack.h"
#include "runtime/formats/serde/serde.h"

// LazyBinarySerDe. A row is a struct: a byte of flags for eight fields, then those that are not
// NULL, and so on. Inside another, a string has its length before it, and a nested value its size.
namespace hqlc {

/// Appends a value that is not NULL, without a length before it.
void appendLazyBinary(std::string& out, const Type& type, const Datum& value);

class LazyBinaryParser {
 public:
  /// `bytes` is one value, without a length before it. The result may point into it.
  Datum parse(const Type& type, std::string_view bytes, Arena& arena, size_t level = 0);
  /// Takes a value with its length, as it stands inside another.
  Datum take(const Type& type, ByteReader& reader, Arena& arena, size_t level = 0);

 private:
  Datum parseNested(const Type& type, ByteReader reader, Arena& arena, size_t level);

  BuilderStack builders_;
};

std::unique_ptr<RowDecoder> makeLazyBinaryDecoder(const std::vector<Column>& columns,
                                                  const std::vector<uint32_t>& wanted);
std::unique_ptr<RowEncoder> makeLazyBinaryEncoder(const FileLayout& layout);

}  // namespace hqlc

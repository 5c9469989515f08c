#pragma once

#include "common/values/convert.h"
#include "runtime/formats/columnar/columnar_file.h"

// Reading a file's values as the types that the table has now.
namespace hqlc {

/// Whether every value of `from` is, bit for bit, the same value of `to`.
bool readsAsIs(const Type& from, const Type& to);

/// Between types that are not nested. It is CAST, except that an integer that does not fit is NULL,
/// where CAST would wrap. Empty if the values read as they are; fails if there is no conversion.
Converter fileConverter(const Type& from, const Type& to, std::string_view column);

/// CAST, except that a year outside 0 to 9999 is NULL. Empty unless `from` is a number or BOOLEAN.
Converter numberToTimestamp(const Type& from);

/// NULL unless the number fits the integer type.
Datum integerIfFits(Int128 number, const Type& type);

[[noreturn]] void failToConvert(std::string_view from, const Type& to, std::string_view column);

/// Gives the reader itself if the converter is empty.
std::unique_ptr<ColumnReader> converting(std::unique_ptr<ColumnReader> reader, const Type& from,
                                         const Type& to, Converter converter);

/// Finds a field by its name, ignoring case unless two differ in nothing else.
class NameIndex {
 public:
  explicit NameIndex(std::vector<std::string_view> names);
  std::optional<uint32_t> find(std::string_view name) const;

 private:
  std::vector<std::string_view> names_;
  std::multimap<std::string, uint32_t> byLowerCase_;
};

}  // namespace hqlc

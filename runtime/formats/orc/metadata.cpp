#include "runtime/formats/orc/metadata.h"

#include "common/values/convert.h"
#include "runtime/formats/columnar/columnar_file.h"
#include "runtime/formats/orc/protobuf.h"

// The numbers of the fields are those of orc_proto.proto in the ORC specification.
namespace hqlc::orc {
namespace {

TypeKind kindOf(uint64_t code) { return code < kKinds.size() ? kKinds[code] : TypeKind::Opaque; }

FileType readType(std::string_view message) {
  FileType type{.kind = kindOf(0)};
  for (ProtoReader in(message); in.next();) {
    switch (in.field()) {
      case 1: type.kind = kindOf(in.integer()); break;
      case 2: in.appendIntegers(type.children); break;
      case 3: type.fieldNames.push_back(in.bytes()); break;
      case 4: type.length = in.integer(); break;
      case 5: type.precision = in.integer(); break;
      case 6: type.scale = in.integer(); break;
    }
  }
  return type;
}

bool isWellFormed(const FileType& type) {
  switch (type.kind) {
    case TypeKind::Array: return type.children.size() == 1;
    case TypeKind::Map: return type.children.size() == 2;
    case TypeKind::Struct: return type.children.size() == type.fieldNames.size();
    case TypeKind::Union: return !type.children.empty();
    case TypeKind::Decimal:
      return type.precision <= Type::kMaxPrecision &&
             (type.precision == 0 || type.scale <= type.precision);
    default: return type.children.empty();
  }
}

/// Types must be numbered in pre-order. Gives the number that follows the subtree.
uint64_t checkTypes(const std::vector<FileType>& types, uint64_t root, int depth) {
  if (depth > kMaxFileTypeDepth) fail("its types nest more than {} deep", kMaxFileTypeDepth);
  if (root >= types.size() || !isWellFormed(types[root])) failDamaged("a type is malformed");
  uint64_t next = root + 1;
  for (const uint64_t child : types[root].children) {
    if (child != next) failDamaged("the types do not form a tree");
    next = checkTypes(types, child, depth + 1);
  }
  return next;
}

StripePlace readStripePlace(std::string_view message, uint64_t fileSize) {
  uint64_t fields[6] = {};
  for (ProtoReader in(message); in.next();)
    if (in.field() < std::size(fields)) fields[in.field()] = in.integer();
  const auto [unused, offset, indexSize, dataSize, footerSize, rows] = fields;
  if (Int128{offset} + indexSize + dataSize + footerSize > fileSize)
    failDamaged("a stripe lies outside the file");
  return {offset, indexSize != 0, {offset + indexSize + dataSize, footerSize}, rows};
}

/// Gives the place of the footer.
Extent readPostScript(const InputFile& input, uint64_t fileSize, Footer& footer) {
  std::string tail(std::min<uint64_t>(fileSize, 256), '\0');
  input.read(fileSize - tail.size(), tail.data(), tail.size());
  const size_t size = static_cast<uint8_t>(tail.back());
  tail.pop_back();
  // Only the first writers left the magic out of the postscript.
  if (!tail.ends_with(kMagic) && input.head(kMagic.size()) != kMagic) fail("it is not an ORC file");
  if (size > tail.size()) failDamaged("there is no ORC footer");

  uint64_t footerSize = 0;
  uint64_t codec = 0;
  std::vector<uint64_t> version;
  const std::string_view postScript = std::string_view(tail).substr(tail.size() - size);
  for (ProtoReader in(postScript); in.next();) {
    switch (in.field()) {
      case 1: footerSize = in.integer(); break;
      case 2: codec = in.integer(); break;
      case 3: footer.compression.blockSize = in.integer(); break;
      case 4: in.appendIntegers(version); break;
      case 6: footer.writerVersion = in.integer(); break;
    }
  }
  constexpr uint64_t kLargestBlock = uint64_t{1} << 26;
  if (footerSize == 0 || footerSize > fileSize - size - 1 ||
      footer.compression.blockSize > kLargestBlock)
    failDamaged("there is no ORC footer");
  if (!version.empty() && version[0] != 0) fail("ORC version {} is not supported", version[0]);
  if (codec > static_cast<uint64_t>(CompressionKind::Zstd))
    fail("ORC's compression number {} is not supported", codec);
  footer.compression.kind = static_cast<CompressionKind>(codec);
  return {fileSize - 1 - size - footerSize, footerSize};
}

void readStreamPlace(std::string_view message, uint64_t& offset, uint64_t end,
                     std::vector<StripeColumn>& columns) {
  uint64_t fields[4] = {};
  for (ProtoReader in(message); in.next();)
    if (in.field() < std::size(fields)) fields[in.field()] = in.integer();
  const auto [unused, kind, column, size] = fields;
  if (size > end - offset || column >= columns.size())
    failDamaged("a stream lies outside its stripe");
  auto& streams = columns[column].streams;
  if (kind < streams.size()) streams[kind] = {offset, size};
  offset += size;
}

void readEncoding(std::string_view message, StripeColumn& column) {
  for (ProtoReader in(message); in.next();) {
    if (in.field() == 1) {
      if (in.integer() > 3) failDamaged("a column has no known encoding");
      column.hasDictionary = (in.integer() & 1) != 0;
      column.hasVersion2Runs = (in.integer() & 2) != 0;
    } else if (in.field() == 2) {
      column.dictionarySize = in.integer();
    }
  }
}

/// The field of the statistics whose ends can be trusted for this type, or 0.
uint64_t trustedField(const Footer& footer, const Type& type) {
  const bool isOriginal = footer.writerVersion == 0;  // It merged strings and decimals wrongly.
  const bool hasOrc517 = footer.writer == 0 && footer.writerVersion == 6;
  if (type.isInteger()) return 2;
  switch (type.kind()) {
    case TypeKind::String: return isOriginal ? 0 : 4;
    case TypeKind::Decimal: return isOriginal || hasOrc517 ? 0 : 6;
    case TypeKind::Date: return footer.hasJulianDates ? 0 : 7;
    case TypeKind::Timestamp: return footer.hasJulianDates ? 0 : 9;
    default: return 0;  // The ends of floating-point columns ignore NaN.
  }
}

Value readEnd(const ProtoReader& in, const Type& type, int direction) {
  switch (type.kind()) {
    case TypeKind::String: return Value::ofString(in.bytes());
    case TypeKind::Decimal: {
      Arena arena;
      return {type, findConverter(TypeKind::String, type)(Datum::ofBytes(in.bytes()), arena)};
    }
    case TypeKind::Timestamp: {
      // They are in milliseconds, and writers differ by a second before 1970.
      const Int128 milliseconds = Int128{in.signedInteger()} + direction * 2000;
      return {type, Datum::of<Int128>(milliseconds * 1'000'000)};
    }
    default: return {type, integerDatum(in.signedInteger())};
  }
}

}  // namespace

Footer::Footer(const InputFile& input, uint64_t fileSize) {
  const Extent extent = readPostScript(input, fileSize, *this);
  bytes = readStream(input, compression, extent);
  for (ProtoReader in(bytes); in.next();) {
    switch (in.field()) {
      case 3: stripes.push_back(readStripePlace(in.bytes(), fileSize)); break;
      case 4: types.push_back(readType(in.bytes())); break;
      case 6: rows = in.integer(); break;
      case 7: statistics.push_back(in.bytes()); break;
      case 8: indexStride = in.integer(); break;
      case 9: writer = in.integer(); break;
      case 10: fail("encrypted ORC is not supported");
      case 11: hasJulianDates = in.integer() == 1; break;
    }
  }
  Int128 rowsInStripes = 0;
  for (const StripePlace& stripe : stripes) rowsInStripes += stripe.rows;
  if (rowsInStripes != rows || rows > INT64_MAX || indexStride > INT32_MAX)
    failDamaged("the footer miscounts the rows");
  if (checkTypes(types, 0, 0) != types.size()) failDamaged("the types do not form a tree");
}

StripeFooter readStripeFooter(const InputFile& input, const Footer& footer, size_t stripe) {
  const StripePlace& place = footer.stripes[stripe];
  const std::string bytes = readStream(input, footer.compression, place.footer);
  StripeFooter result{.columns = std::vector<StripeColumn>(footer.types.size())};
  uint64_t offset = place.offset;
  size_t encodings = 0;
  for (ProtoReader in(bytes); in.next();) {
    if (in.field() == 1) readStreamPlace(in.bytes(), offset, place.footer.offset, result.columns);
    if (in.field() == 2 && encodings < result.columns.size())
      readEncoding(in.bytes(), result.columns[encodings++]);
    if (in.field() == 3) result.writerZone = in.bytes();
  }
  if (encodings != result.columns.size()) failDamaged("a stripe lacks columns");
  return result;
}

std::vector<IndexEntry> readRowIndex(const InputFile& input, const Footer& footer,
                                     const StripeColumn& column) {
  const std::string bytes =
      readStream(input, footer.compression, column.stream(StreamKind::RowIndex));
  std::vector<IndexEntry> entries;
  for (ProtoReader index(bytes); index.next();) {
    if (index.field() != 1) continue;
    IndexEntry& entry = entries.emplace_back();
    for (ProtoReader in(index.bytes()); in.next();) {
      if (in.field() == 1) in.appendIntegers(entry.positions);
      if (in.field() == 2) entry.statistics = in.bytes();
    }
  }
  return entries;
}

ColumnBounds readBounds(const Footer& footer, std::string_view statistics, uint64_t rows,
                        const Type& type) {
  const uint64_t endsField = trustedField(footer, type);
  const uint64_t minimumField = type.is(TypeKind::Timestamp) ? 3 : 1;  // 3 is free of time zones.
  ColumnBounds bounds;
  for (ProtoReader in(statistics); in.next();) {
    if (in.field() == 1 && !type.isNested()) {
      bounds.mayHaveNulls = in.integer() != rows;
      bounds.mayHaveValues = in.integer() != 0;
    }
    if (in.field() != endsField) continue;
    for (ProtoReader ends(in.bytes()); ends.next();) {
      if (ends.field() == minimumField) bounds.minimum = readEnd(ends, type, -1);
      if (ends.field() == minimumField + 1) bounds.maximum = readEnd(ends, type, 1);
    }
  }
  return bounds;
}

}  // namespace hqlc::orc

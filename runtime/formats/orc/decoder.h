#pragma once

#include "runtime/formats/columnar/columnar_file.h"
#include "runtime/formats/orc/metadata.h"
#include "runtime/formats/orc/run_length.h"

namespace hqlc::orc {

/// The stripe that decoders are reading.
struct StripeSource {
  const InputFile& input;
  const Footer& footer;
  const StripeFooter& stripe;
};

/// Decodes the entries of one node of the type tree. A node has an entry for each of its parent's
/// that is not NULL, and its value streams hold only the entries that are not NULL themselves.
class Decoder {
 public:
  Decoder(uint32_t column, Type type) : column_(column), type_(std::move(type)) {}
  virtual ~Decoder() = default;

  const Type& type() const { return type_; }
  void open(const StripeSource& source);
  /// Moves to the start of a row group, by the stripe's index.
  void seek(const StripeSource& source, size_t group);
  void skip(uint64_t count);
  /// The next entries, valid until the next call. If `wanted` is not empty, others may be left out.
  ColumnData read(uint32_t count, Selection wanted = {});

 protected:
  virtual void openValues(const StripeSource& source) = 0;
  virtual void seekValues(Positions& positions) = 0;
  virtual void seekChildren(const StripeSource& source, size_t group) {}
  virtual void skipValues(uint64_t count) = 0;
  /// Writes `count` values, or codes, side by side.
  virtual void readValues(char* cells, uint32_t count, Selection wanted) = 0;
  virtual const Dictionary* dictionary() const { return nullptr; }

  const StripeColumn& encoding(const StripeSource& source) const {
    return source.stripe.columns[column_];
  }
  void openStream(const StripeSource& source, StreamKind kind, Stream& stream) const;
  void openIntegers(const StripeSource& source, StreamKind kind, Sign sign,
                    IntegerDecoder& decoder) const;
  /// Called by `readValues`, in ascending order, for a value that the type cannot hold.
  void makeNull(uint32_t value) { madeNull_.push_back(value); }

 private:
  void applyMadeNulls(uint32_t count);

  uint32_t column_;
  Type type_;
  bool hasPresent_ = false;
  BitDecoder present_;
  std::vector<IndexEntry> index_;
  Block cells_;
  Block nulls_;
  std::vector<uint32_t> madeNull_;
};

/// The type that a column that is not nested is decoded as, when the table wants `wanted`.
Type decodedType(const FileType& type, const Type& wanted);
std::unique_ptr<Decoder> makeScalarDecoder(uint32_t column, const Type& type);

/// For a column of any type. A nested one is decoded as `wanted`, any other as `decodedType`.
/// `name` is for messages.
std::unique_ptr<Decoder> makeDecoder(const Footer& footer, uint32_t column, const Type& wanted,
                                     std::string_view name);

}  // namespace hqlc::orc

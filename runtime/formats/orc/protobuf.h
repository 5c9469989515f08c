#pragma once

#include <vector>

#include "runtime/formats/bytes.h"

namespace hqlc::orc {

enum WireType : uint8_t { kVarint = 0, kFixed64 = 1, kSized = 2, kFixed32 = 5 };

/// Walks the fields of one Protocol Buffers message.
class ProtoReader {
 public:
  explicit ProtoReader(std::string_view message) : in_(message) {}

  /// Moves to the next field; false at the end.
  bool next() {
    if (in_.atEnd()) return false;
    const uint64_t tag = in_.varint();
    integer_ = 0;
    bytes_ = {};
    switch (tag % 8) {
      case kVarint: integer_ = in_.varint(); break;
      case kFixed64: in_.skip(8); break;
      case kSized: bytes_ = in_.bytes(in_.varint()); break;
      case kFixed32: in_.skip(4); break;
      default: failDamaged("a field of ORC's metadata has no known type");
    }
    field_ = tag / 8;
    if (field_ == 0) failDamaged("a field of ORC's metadata has no number");
    return true;
  }

  uint64_t field() const { return field_; }

  uint64_t integer() const { return integer_; }
  int64_t signedInteger() const { return static_cast<int64_t>(integer_ >> 1 ^ -(integer_ & 1)); }
  std::string_view bytes() const { return bytes_; }
  /// For a repeated integer field, packed or not.
  void appendIntegers(std::vector<uint64_t>& out) const {
    if (bytes_.data() == nullptr) out.push_back(integer_);
    for (ByteReader packed(bytes_); !packed.atEnd();) out.push_back(packed.varint());
  }

 private:
  ByteReader in_;
  uint64_t field_ = 0;
  uint64_t integer_ = 0;
  std::string_view bytes_;
};

/// Builds one message. A message within it is added as bytes.
class ProtoWriter {
 public:
  ProtoWriter& integer(uint32_t field, uint64_t value) {
    appendVarint(tagged(field, kVarint), value);
    return *this;
  }
  ProtoWriter& signedInteger(uint32_t field, int64_t value) {
    appendZigzag(tagged(field, kVarint), value);
    return *this;
  }
  ProtoWriter& real(uint32_t field, double value) {
    appendLittle(tagged(field, kFixed64), value);
    return *this;
  }
  ProtoWriter& bytes(uint32_t field, std::string_view value) {
    appendVarint(tagged(field, kSized), value.size());
    text_ += value;
    return *this;
  }
  ProtoWriter& message(uint32_t field, const ProtoWriter& value) {
    return bytes(field, value.text_);
  }
  ProtoWriter& integers(uint32_t field, const std::vector<uint64_t>& values) {
    std::string packed;
    for (const uint64_t value : values) appendVarint(packed, value);
    return values.empty() ? *this : bytes(field, packed);
  }

  const std::string& text() const { return text_; }

 private:
  std::string& tagged(uint32_t field, WireType type) {
    appendVarint(text_, field * 8 + type);
    return text_;
  }

  std::string text_;
};

}  // namespace hqlc::orc

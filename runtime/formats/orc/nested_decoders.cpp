#include "common/values/nested.h"
#include "runtime/formats/columnar/evolution.h"
#include "runtime/formats/orc/conversion.h"
#include "runtime/formats/orc/decoder.h"

namespace hqlc::orc {
namespace {

/// A child of a nested node, whose entries its parent takes one by one.
class Member {
 public:
  /// For a field that the file lacks.
  Member() = default;
  Member(const Footer& footer, uint64_t column, const Type& wanted, std::string_view name)
      : decoder_(makeDecoder(footer, column, wanted, name)),
        converter_(findOrcConverter(decoder_->type(), wanted, name)),
        width_(decoder_->type().width()),
        physical_(wanted.physical()) {}

  Decoder* decoder() const { return decoder_.get(); }

  void read(uint64_t count) {
    constexpr uint64_t kMostMembers = uint64_t{1} << 28;
    if (count > kMostMembers) fail("{} rows hold over {} members", kBatchRows, kMostMembers);
    if (decoder_ != nullptr) data_ = decoder_->read(count);
    next_ = 0;
  }

  void addNext(NestedBuilder& builder, Arena& arena) {
    if (decoder_ == nullptr) return builder.addNull();
    const Datum value = datumAt(data_, next_++, width_);
    builder.add(value.isNull || !converter_ ? value : converter_(value, arena), physical_);
  }

 private:
  std::unique_ptr<Decoder> decoder_;
  Converter converter_;
  size_t width_ = 0;
  Physical physical_ = Physical::Bool;
  ColumnData data_;
  uint32_t next_ = 0;
};

class NestedDecoder : public Decoder {
 public:
  NestedDecoder(uint32_t column, Type type, std::vector<Member> members)
      : Decoder(column, std::move(type)), members_(std::move(members)) {}

 protected:
  virtual void openOwnStreams(const StripeSource& source) {}
  /// Reads what the next `count` values are made of.
  virtual void readMembers(uint32_t count) = 0;
  virtual void addMembers(uint32_t value) = 0;

  void skipMembers(uint64_t count) {
    for (const Member& member : members_)
      if (member.decoder() != nullptr) member.decoder()->skip(count);
  }

  std::vector<Member> members_;
  NestedBuilder builder_;
  Arena arena_;

 private:
  void openValues(const StripeSource& source) final {
    openOwnStreams(source);
    for (const Member& member : members_)
      if (member.decoder() != nullptr) member.decoder()->open(source);
  }
  void seekChildren(const StripeSource& source, size_t group) final {
    for (const Member& member : members_)
      if (member.decoder() != nullptr) member.decoder()->seek(source, group);
  }
  void readValues(char* cells, uint32_t count, Selection) final {
    arena_.reset();
    readMembers(count);
    for (uint32_t i = 0; i < count; ++i) {
      addMembers(i);
      reinterpret_cast<StringRef*>(cells)[i] = builder_.finish(arena_).storage;
    }
  }
};

class StructDecoder final : public NestedDecoder {
  using NestedDecoder::NestedDecoder;
  void seekValues(Positions&) override {}
  void skipValues(uint64_t count) override { skipMembers(count); }
  void readMembers(uint32_t count) override {
    for (Member& member : members_) member.read(count);
  }
  void addMembers(uint32_t) override {
    for (Member& member : members_) member.addNext(builder_, arena_);
  }
};

/// An array has one member and a map two.
class RepeatedDecoder final : public NestedDecoder {
  using NestedDecoder::NestedDecoder;
  void openOwnStreams(const StripeSource& source) override {
    openIntegers(source, StreamKind::Length, Sign::Unsigned, lengths_);
  }
  void seekValues(Positions& positions) override { lengths_.seek(positions); }
  void skipValues(uint64_t count) override { skipMembers(lengths_.sum(count)); }
  void readMembers(uint32_t count) override {
    sizes_.reserve(size_t{count} * sizeof(uint32_t));
    lengths_.read(sizes_.as<uint32_t>(), count);
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; ++i) total += sizes_.as<uint32_t>()[i];
    for (Member& member : members_) member.read(total);
  }
  void addMembers(uint32_t value) override {
    for (uint32_t left = sizes_.as<uint32_t>()[value]; left > 0; --left)
      for (Member& member : members_) member.addNext(builder_, arena_);
  }

  IntegerDecoder lengths_;
  Block sizes_;
};

class UnionDecoder final : public NestedDecoder {
  using NestedDecoder::NestedDecoder;
  void openOwnStreams(const StripeSource& source) override {
    openStream(source, StreamKind::Data, tagDecoder_.restart());
  }
  void seekValues(Positions& positions) override { tagDecoder_.seek(positions); }
  void skipValues(uint64_t count) override {
    for (; count > 0; count -= std::min<uint64_t>(count, kBatchRows)) {
      const std::vector<uint32_t> uses = readTags(std::min<uint64_t>(count, kBatchRows));
      for (size_t tag = 0; tag < uses.size(); ++tag) members_[tag].decoder()->skip(uses[tag]);
    }
  }
  void readMembers(uint32_t count) override {
    const std::vector<uint32_t> uses = readTags(count);
    for (size_t tag = 0; tag < uses.size(); ++tag) members_[tag].read(uses[tag]);
  }
  void addMembers(uint32_t value) override {
    const int32_t tag = tags_.as<uint8_t>()[value];
    builder_.add(Datum::of(tag), Physical::Int32);
    members_[tag].addNext(builder_, arena_);
  }

  /// Gives how often each tag occurs.
  std::vector<uint32_t> readTags(uint32_t count) {
    tags_.reserve(count);
    tagDecoder_.read(tags_.as<uint8_t>(), count);
    std::vector<uint32_t> uses(members_.size());
    for (uint32_t i = 0; i < count; ++i) {
      const uint8_t tag = tags_.as<uint8_t>()[i];
      if (tag >= uses.size()) failDamaged("a union's tag has no type");
      ++uses[tag];
    }
    return uses;
  }

  ByteDecoder tagDecoder_;
  Block tags_;
};

std::vector<Member> membersOf(const Footer& footer, const FileType& type, const Type& wanted,
                              std::string_view name) {
  std::vector<Member> members;
  if (type.kind != TypeKind::Struct) {
    for (size_t i = 0; i < type.children.size(); ++i)
      members.emplace_back(footer, type.children[i], wanted.fields()[i].type, name);
    return members;
  }
  const NameIndex names(type.fieldNames);
  for (const Field& field : wanted.fields()) {
    const auto found = names.find(field.name);
    members.push_back(found ? Member(footer, type.children[*found], field.type, name) : Member());
  }
  return members;
}

}  // namespace

std::unique_ptr<Decoder> makeDecoder(const Footer& footer, uint32_t column, const Type& wanted,
                                     std::string_view name) {
  const FileType& type = footer.types[column];
  if (type.kind == TypeKind::Opaque) failToConvert("an unknown type", wanted, name);
  const bool isNested = Type(type.kind).isNested();
  if (!isNested && !wanted.isNested()) return makeScalarDecoder(column, decodedType(type, wanted));
  if (!isNested) failToConvert(decodedType(type, wanted).toString(), wanted, name);
  if (type.kind != wanted.kind() ||
      (type.kind == TypeKind::Union && type.children.size() > wanted.fields().size()))
    failToConvert("another nested type", wanted, name);

  std::vector<Member> members = membersOf(footer, type, wanted, name);
  switch (type.kind) {
    case TypeKind::Struct:
      return std::make_unique<StructDecoder>(column, wanted, std::move(members));
    case TypeKind::Union: return std::make_unique<UnionDecoder>(column, wanted, std::move(members));
    default: return std::make_unique<RepeatedDecoder>(column, wanted, std::move(members));
  }
}

}  // namespace hqlc::orc

#include "common/values/nested.h"
#include "runtime/formats/columnar/evolution.h"
#include "runtime/formats/parquet/column_readers.h"
#include "runtime/formats/parquet/leaf_reader.h"

namespace hqlc::parquet {
namespace {

/// Steps through the entries of a leaf one by one.
class LeafCursor {
 public:
  LeafCursor(const InputFile& input, const Footer& footer, const SchemaNode& leaf,
             const Type& wanted)
      : reader_(input, footer, leaf, wanted),
        cells_(reader_.decoder().type().width(), kAtOnce + 8) {}

  const ValueDecoder& decoder() const { return reader_.decoder(); }
  void start(size_t rowGroup) {
    reader_.start(rowGroup);
    entriesRead_ = next_ = size_ = 0;
  }

  uint32_t definition() { return definitions_[current()]; }
  /// After the last entry, 0, as if a row began.
  uint32_t repetition() {
    return next_ == size_ && entriesRead_ == reader_.chunkEntries() ? 0 : repetitions_[current()];
  }
  /// NULL if the entry is not a value. Valid until the next call.
  Datum take() {
    const bool isValue = definition() == reader_.leaf().definitionLevel;
    ++next_;
    return isValue ? datumAt(data_, nextValue_++, cells_.width()) : Datum();
  }
  /// Passes an entry, and those after it that repeat at a deeper level.
  void skip(uint32_t level) {
    do take();
    while (repetition() > level);
  }

 private:
  static constexpr uint32_t kAtOnce = 512;

  uint32_t current() {
    if (next_ == size_) refill();
    return next_;
  }

  void refill() {
    if (entriesRead_ == reader_.page().end) {
      reader_.moveTo(entriesRead_);
      valuesRead_ = 0;
    }
    const uint64_t first = entriesRead_ - reader_.page().begin;
    size_ = std::min<uint64_t>(kAtOnce, reader_.page().end - entriesRead_);
    reader_.definitions().read(first, size_, definitions_);
    reader_.repetitions().read(first, size_, repetitions_);
    const uint32_t values =
        std::count(definitions_, definitions_ + size_, reader_.leaf().definitionLevel);
    if (reader_.dictionary() != nullptr) {
      reader_.readCodes({values, valuesRead_}, codes_);
      data_ = {{codes_}, reader_.dictionary()};
    } else {
      reader_.readValues({values, valuesRead_}, cells_.data<char>());
      data_ = {{cells_.data<char>()}};
    }
    entriesRead_ += size_;
    valuesRead_ += values;
    next_ = nextValue_ = 0;
  }

  LeafReader reader_;
  uint64_t entriesRead_ = 0;
  int64_t valuesRead_ = 0;
  uint32_t next_ = 0;
  uint32_t size_ = 0;
  uint32_t nextValue_ = 0;
  uint32_t definitions_[kAtOnce + 8];
  uint32_t repetitions_[kAtOnce + 8];
  uint32_t codes_[kAtOnce + 8];
  VectorBuffer cells_;
  ColumnData data_;
};

/// How to put one part of a value together from the entries of the leaves beneath it.
struct Part {
  enum class Kind : uint8_t { Missing, Scalar, Struct, Fieldless, Repeated };

  Kind kind = Kind::Missing;
  /// The part is NULL if an entry's definition level is below this.
  uint32_t definitionLevel = 0;
  /// Of the node that repeats, or else of the part's own.
  uint32_t repetitionLevel = 0;
  std::vector<Part> members;
  /// The cursors beneath it are those from `firstLeaf` up to `endLeaf`.
  size_t firstLeaf = 0;
  size_t endLeaf = 0;
  Converter converter;
  Physical physical = Physical::Bytes;
  NestedBuilder builder;
};

/// A list's repeated node is either its element, as in the layouts that came before the standard
/// one, or a wrapper around it. Where the file leaves room for doubt, the table's type decides.
bool isElement(const SchemaNode& list, const SchemaNode& repeated, const Type& element) {
  if (repeated.children.size() != 1) return true;
  const SchemaNode& inner = repeated.children[0];
  if (inner.repetition == Repetition::Repeated) return true;
  if (inner.stored) return element.isNested();
  return repeated.name == "array" || repeated.name == std::string(list.name) + "_tuple";
}

class NestedReader final : public ColumnReader {
 public:
  NestedReader(const InputFile& input, const Footer& footer, const SchemaNode& node,
               const Type& wanted)
      : input_(input), footer_(footer), name_(node.name) {
    root_ = planField(node, wanted);
  }

  void start(size_t split) override {
    for (const auto& leaf : leaves_) leaf->start(split);
    position_ = 0;
  }

  ColumnData read(BatchPlace batch, Selection rows) override {
    arena_.reset();
    for (const uint32_t row : rows) {
      for (; position_ < batch.firstRow + row; ++position_)
        for (const auto& leaf : leaves_) leaf->skip(0);
      cells_.set(row, assemble(root_));
      ++position_;
    }
    return {cells_.vector()};
  }

 private:
  Part planField(const SchemaNode& node, const Type& wanted) {
    if (node.repetition != Repetition::Repeated) return planValue(node, wanted);
    // With no group around it, a repeated field is a list that is never NULL.
    if (!wanted.is(TypeKind::Array)) failToConvert("a list", wanted, name_);
    Part part = startPart(Part::Kind::Repeated, node.definitionLevel - 1, node);
    part.members.push_back(planValue(node, wanted.element()));
    part.endLeaf = leaves_.size();
    return part;
  }

  /// For one occurrence of the node.
  Part planValue(const SchemaNode& node, const Type& wanted) {
    if (node.stored && !wanted.isNested()) return planScalar(node, wanted);
    if (node.stored) failToConvert("a type that is not nested", wanted, name_);
    const bool isCollection =
        node.children.size() == 1 && node.children[0].repetition == Repetition::Repeated;
    Part part;
    if (wanted.is(TypeKind::Struct) && node.annotation != Annotation::List &&
        node.annotation != Annotation::Map) {
      part = planStruct(node, wanted);
    } else if (wanted.is(TypeKind::Array) && isCollection) {
      part = planList(node, wanted);
    } else if (wanted.is(TypeKind::Map) && isCollection && !node.children[0].stored) {
      part = planMap(node, wanted);
    } else {
      failToConvert("another nested type", wanted, name_);
    }
    part.endLeaf = leaves_.size();
    return part;
  }

  Part planScalar(const SchemaNode& node, const Type& wanted) {
    Part part = startPart(Part::Kind::Scalar, node.definitionLevel, node);
    part.converter = addLeaf(node, wanted).decoder().converter();
    part.physical = wanted.physical();
    part.endLeaf = leaves_.size();
    return part;
  }

  Part planStruct(const SchemaNode& node, const Type& wanted) {
    Part part = startPart(Part::Kind::Struct, node.definitionLevel, node);
    const NameIndex names(childNames(node));
    for (const Field& field : wanted.fields()) {
      const auto found = names.find(field.name);
      part.members.push_back(found ? planField(node.children[*found], field.type) : Part());
    }
    if (leaves_.size() > part.firstLeaf) return part;
    // With none of its fields in the file, some leaf must still tell where the struct is NULL.
    const SchemaNode* guide = &node;
    while (!guide->stored) guide = guide->children.data();
    addLeaf(*guide, TypeKind::Binary);
    part.kind = Part::Kind::Fieldless;
    return part;
  }

  Part planList(const SchemaNode& node, const Type& wanted) {
    const SchemaNode& repeated = node.children[0];
    Part part = startPart(Part::Kind::Repeated, node.definitionLevel, repeated);
    part.members.push_back(isElement(node, repeated, wanted.element())
                               ? planValue(repeated, wanted.element())
                               : planField(repeated.children[0], wanted.element()));
    return part;
  }

  Part planMap(const SchemaNode& node, const Type& wanted) {
    const SchemaNode& repeated = node.children[0];
    // Hive also reads a list of structs as a map, from their first two fields.
    const bool isList = repeated.children.size() == 1 && repeated.children[0].children.size() > 1 &&
                        repeated.children[0].repetition != Repetition::Repeated;
    const SchemaNode& entry = isList ? repeated.children[0] : repeated;
    Part part = startPart(Part::Kind::Repeated, node.definitionLevel, repeated);
    part.members.push_back(planField(entry.children[0], wanted.key()));
    part.members.push_back(entry.children.size() > 1 ? planField(entry.children[1], wanted.value())
                                                     : Part());
    return part;
  }

  Part startPart(Part::Kind kind, uint32_t definitionLevel, const SchemaNode& repeating) const {
    return {.kind = kind,
            .definitionLevel = definitionLevel,
            .repetitionLevel = repeating.repetitionLevel,
            .firstLeaf = leaves_.size()};
  }

  const LeafCursor& addLeaf(const SchemaNode& node, const Type& wanted) {
    return *leaves_.emplace_back(std::make_unique<LeafCursor>(input_, footer_, node, wanted));
  }

  Datum assemble(Part& part) {
    if (part.kind == Part::Kind::Missing) return {};
    LeafCursor& first = *leaves_[part.firstLeaf];
    if (part.kind == Part::Kind::Scalar) {
      const Datum value = first.take();
      return value.isNull || !part.converter ? value : part.converter(value, arena_);
    }
    const uint32_t level = first.definition();
    const bool isRepeated = part.kind == Part::Kind::Repeated;
    if (level < part.definitionLevel + (isRepeated ? 1 : 0)) {
      // A NULL or an empty list has one entry in each leaf.
      for (size_t leaf = part.firstLeaf; leaf < part.endLeaf; ++leaf) leaves_[leaf]->take();
      return level < part.definitionLevel ? Datum() : part.builder.finish(arena_);
    }
    do {
      for (Part& member : part.members) part.builder.add(assemble(member), member.physical);
    } while (isRepeated && first.repetition() == part.repetitionLevel);
    if (part.kind == Part::Kind::Fieldless) first.skip(part.repetitionLevel);
    return part.builder.finish(arena_);
  }

  const InputFile& input_;
  const Footer& footer_;
  std::string_view name_;
  std::vector<std::unique_ptr<LeafCursor>> leaves_;
  Part root_;
  uint64_t position_ = 0;
  VectorBuffer cells_{sizeof(StringRef)};
  Arena arena_;
};

}  // namespace

std::unique_ptr<ColumnReader> makeNestedReader(const InputFile& input, const Footer& footer,
                                               const SchemaNode& node, const Type& wanted) {
  return std::make_unique<NestedReader>(input, footer, node, wanted);
}

}  // namespace hqlc::parquet

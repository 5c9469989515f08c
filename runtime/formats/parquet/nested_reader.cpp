#include "common/values/nested.h"
#include "runtime/formats/columnar/evolution.h"
#include "runtime/formats/parquet/column_readers.h"
#include "runtime/formats/parquet/leaf_cursor.h"

namespace hqlc::parquet {
namespace {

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
  /// Its members are missing, or scalars that need no conversion and so have one leaf each.
  bool isFlat = false;
};

void findFlatParts(Part& part) {
  part.isFlat = !part.members.empty() && part.kind != Part::Kind::Fieldless;
  for (Part& member : part.members) {
    findFlatParts(member);
    part.isFlat = part.isFlat && member.kind <= Part::Kind::Scalar && !member.converter;
  }
}

/// A nested value of `count` members from each column by turns. Copying them straight into place is
/// much faster than a NestedBuilder. Empty if the value is too large.
[[gnu::always_inline]] inline std::string_view interleave(
    std::span<const LeafCursor::AtHand> columns, uint32_t first, uint32_t count, Arena& arena) {
  constexpr size_t kCopiedAtOnce = 16;
  const auto members = static_cast<uint32_t>(count * columns.size());
  size_t size = sizeof(uint32_t) * (members + 1);
  for (const LeafCursor::AtHand& column : columns)
    size += column.bytesBefore[first + count] - column.bytesBefore[first];
  if (size >= NestedView::kNullBit) return {};
  char* blob = arena.allocate(size);
  auto* word = reinterpret_cast<uint32_t*>(blob);
  *word++ = members;
  char* bytes = reinterpret_cast<char*>(word + members);
  uint32_t end = 0;
  const auto add = [&](LeafCursor::Member member) {
    if (member.size() > kCopiedAtOnce) {
      std::memcpy(bytes + end, member.data(), member.size());
    } else if (!member.empty()) {
      std::memcpy(bytes + end, member.data(), kCopiedAtOnce);  // Both sides are padded.
    }
    end += member.size();
    *word++ = member.data() != nullptr ? end : end | NestedView::kNullBit;
  };
  if (columns.size() == 1) {
    for (const LeafCursor::Member member : std::span(columns[0].members + first, count))
      add(member);
  } else {
    for (uint32_t entry = first; entry < first + count; ++entry) {
      for (const LeafCursor::AtHand& column : columns) add(column.members[entry]);
    }
  }
  return {blob, size};
}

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
    findFlatParts(root_);
  }

  void start(size_t split) override {
    for (const auto& leaf : leaves_) leaf->start(split);
    position_ = 0;
  }

  ColumnData read(BatchPlace batch, Selection rows) override {
    arena_.reset();
    const bool hasNoGaps = rows.rows[rows.count - 1] - rows.rows[0] == rows.count - 1;
    for (const uint32_t* row = rows.begin(); row != rows.end();) {
      for (; position_ < batch.firstRow + *row; ++position_)
        for (const auto& leaf : leaves_) leaf->skip(0);
      const uint32_t count = readRows(*row, hasNoGaps ? rows.end() - row : 1);
      position_ += count;
      row += count;
    }
    return {cells_.vector()};
  }

 private:
  /// Reads at least one, and says how many.
  uint32_t readRows(uint32_t first, uint32_t most) {
    const uint32_t count = root_.isFlat ? takeFlat(root_, {blobs_.data(), most}) : 0;
    if (count == 0) cells_.set(first, assemble(root_));
    for (uint32_t index = 0; index < count; ++index) {
      const std::string_view blob = blobs_[index];
      cells_.nulls()[first + index] = blob.empty();
      if (!blob.empty())
        cells_.data<StringRef>()[first + index] = StringRef::fromPadded(blob.data(), blob.size());
    }
    return std::max(count, 1U);
  }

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
    if (wanted.is(TypeKind::Struct) && mayHoldStruct(node)) {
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
    if (std::string_view blob; part.isFlat && takeFlat(part, {&blob, 1}) == 1)
      return Datum::ofBytes(blob);
    do {
      for (Part& member : part.members) part.builder.add(assemble(member), member.physical);
    } while (isRepeated && first.repetition() == part.repetitionLevel);
    if (part.kind == Part::Kind::Fieldless) first.skip(part.repetitionLevel);
    return part.builder.finish(arena_);
  }

  /// Takes the part's next values for as long as all their entries are at hand, and says how many.
  /// The blob of a NULL is empty.
  uint32_t takeFlat(const Part& part, std::span<std::string_view> blobs) {
    static constexpr LeafCursor::Member kNulls[LeafCursor::kAtOnce];
    static constexpr size_t kNoBytes[LeafCursor::kAtOnce + 1] = {};
    const LeafCursor::AtHand guide = leaves_[part.firstLeaf]->atHand();
    uint32_t available = guide.count;
    columns_.clear();
    for (const Part& member : part.members) {
      columns_.push_back(member.kind == Part::Kind::Missing
                             ? LeafCursor::AtHand{available, nullptr, nullptr, kNulls, kNoBytes}
                             : leaves_[member.firstLeaf]->atHand());
      available = std::min(available, columns_.back().count);
    }
    const bool isRepeated = part.kind == Part::Kind::Repeated;
    uint32_t first = 0;
    uint32_t taken = 0;
    for (; taken < blobs.size() && first < available; ++taken) {
      uint32_t end = first + 1;
      while (isRepeated && end < available && guide.repetitions[end] == part.repetitionLevel) ++end;
      if (isRepeated && end == available) break;
      // A NULL or an empty list has one entry in each leaf.
      const uint32_t level = guide.definitions[first];
      const bool isNull = level < part.definitionLevel;
      const bool isEmpty = isRepeated && level == part.definitionLevel;
      blobs[taken] = isNull ? "" : interleave(columns_, first, isEmpty ? 0 : end - first, arena_);
      if (!isNull && blobs[taken].empty()) break;
      first = end;
    }
    for (size_t leaf = part.firstLeaf; leaf < part.endLeaf; ++leaf) leaves_[leaf]->pass(first);
    return taken;
  }

  const InputFile& input_;
  const Footer& footer_;
  std::string_view name_;
  std::vector<std::unique_ptr<LeafCursor>> leaves_;
  /// The members of the flat part that is being put together.
  std::vector<LeafCursor::AtHand> columns_;
  std::vector<std::string_view> blobs_{kBatchRows};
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

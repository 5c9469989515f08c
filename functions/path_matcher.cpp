#include "functions/path_matcher.h"

#include "common/values/nested.h"

#include "functions/origin.h"

namespace hqlc {
namespace {

constexpr FunctionDef kMatchPath = {.name = "matchpath", .kind = FunctionKind::Table};

class PathMatcher final : public TableKernel {
 public:
  PathMatcher(uint32_t rowField, std::vector<PathStep> steps)
      : rowField_(rowField), steps_(std::move(steps)) {}

  void start(const Datum* arguments, Arena&) override {
    partition_ = arguments[0];
    size_ = partition_.isNull ? 0 : NestedView(partition_).size();
    next_ = 0;
    findEnds();
  }

  uint32_t next(Datum* rows, uint32_t most, Arena& arena) override {
    uint32_t count = 0;
    for (; next_ < size_ && count < most; ++next_) {
      if (ends_[next_] == kNoMatch) continue;
      for (uint32_t i = next_; i < ends_[next_]; ++i) path_.addFrom(marked(i), rowField_);
      *rows++ = marked(next_).at(rowField_, Physical::Bytes);
      *rows++ = path_.finish(arena);
      ++count;
    }
    return count;
  }

 private:
  static constexpr uint32_t kNoMatch = UINT32_MAX;

  NestedView marked(uint32_t index) const { return NestedView(NestedView(partition_).raw(index)); }

  bool holds(const PathStep& step, uint32_t index) const {
    if (index == size_) return false;
    const Datum mark = marked(index).at(step.symbolField, Physical::Bool);
    return !mark.isNull && mark.as<bool>();
  }

  /// Works from the last step to the first, so that each looks at each row once.
  void findEnds() {
    ends_.resize(size_ + 1);
    for (uint32_t i = 0; i <= size_; ++i) ends_[i] = i;
    for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
      if (step->repeated) {
        for (uint32_t i = size_; i-- > 0;) ends_[i] = ends_[holds(*step, i) ? i + 1 : i];
      } else {
        for (uint32_t i = 0; i <= size_; ++i) ends_[i] = holds(*step, i) ? ends_[i + 1] : kNoMatch;
      }
    }
  }

  uint32_t rowField_;
  std::vector<PathStep> steps_;
  Datum partition_;
  uint32_t size_ = 0;
  uint32_t next_ = 0;
  /// For each row, the row after the match that starts at it.
  std::vector<uint32_t> ends_;
  NestedBuilder path_;
};

}  // namespace

FunctionPtr pathMatcher(const Type& partitionType, uint32_t rowField, std::vector<PathStep> steps) {
  const Type& row = partitionType.element().fields()[rowField].type;
  FunctionOrigin origin{
      .maker = FunctionOrigin::Maker::PathMatcher, .types = {partitionType}, .numbers = {rowField}};
  for (const PathStep& step : steps)
    origin.numbers.insert(origin.numbers.end(), {step.symbolField, step.repeated});
  return withOrigin({.definition = &kMatchPath,
                     .parameters = {partitionType},
                     .result = Type::structOf({{"row", row}, {"tpath", Type::array(row)}}),
                     .makeTable = [=] { return std::make_unique<PathMatcher>(rowField, steps); }},
                    std::move(origin));
}

}  // namespace hqlc

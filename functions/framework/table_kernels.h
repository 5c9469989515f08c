#pragma once

#include <algorithm>

#include "functions/framework/arguments.h"
#include "functions/framework/kernels.h"

namespace hqlc::functions {

/// `count(arguments)` says how many rows an input gives, and `fill(arguments, index, row, state)`
/// makes one of them.
template <typename State, typename Count, typename Fill>
class CountedKernel final : public TableKernel {
 public:
  CountedKernel(size_t width, Count count, Fill fill)
      : width_(width), count_(std::move(count)), fill_(std::move(fill)) {}

  void start(const Datum* arguments, Arena&) override {
    arguments_ = arguments;
    next_ = 0;
    end_ = count_(arguments);
  }
  uint32_t next(Datum* rows, uint32_t most, Arena& arena) override {
    state_.arena = &arena;
    const auto count = static_cast<uint32_t>(std::clamp<int64_t>(end_ - next_, 0, most));
    const int64_t first = std::exchange(next_, next_ + count);
    for (uint32_t row = 0; row < count; ++row)
      fill_(arguments_, first + row, rows + row * width_, state_);
    return count;
  }

 private:
  size_t width_;
  Count count_;
  Fill fill_;
  State state_;
  const Datum* arguments_ = nullptr;
  int64_t next_ = 0;
  int64_t end_ = 0;
};

template <typename State = Scratch, typename Count, typename Fill>
BoundFunction bindTable(std::vector<Type> parameters, std::vector<Field> columns, Count count,
                        Fill fill) {
  BoundFunction function = bindSignature(std::move(parameters), Type::structOf(std::move(columns)));
  function.makeTable = [width = function.result.fields().size(), count, fill] {
    return std::unique_ptr<TableKernel>(new CountedKernel<State, Count, Fill>(width, count, fill));
  };
  return seeingNulls(std::move(function));
}

/// Columns named by a prefix and their number from 0.
inline std::vector<Field> numberedColumns(std::string_view prefix, const std::vector<Type>& types) {
  std::vector<Field> columns;
  for (const Type& type : types)
    columns.push_back({std::string(prefix) + std::to_string(columns.size()), type});
  return columns;
}

/// One row, with a column for each argument after the first: `extract(first, other, arena)`.
template <typename Extract>
BoundFunction bindTuple(const CallSite& call, Extract extract) {
  requireCount(call, 2, kAnyNumber);
  for (size_t i = 0; i < call.types.size(); ++i) requireText(call, i);
  const size_t width = call.types.size() - 1;
  return bindTable(
      allAs(call, TypeKind::String),
      numberedColumns("c", std::vector<Type>(width, TypeKind::String)),
      [](const Datum*) { return 1; },
      [=](const Datum* arguments, int64_t, Datum* row, Scratch& scratch) {
        for (size_t i = 0; i < width; ++i) {
          row[i] = arguments[0].isNull || arguments[i + 1].isNull
                       ? Datum()
                       : extract(arguments[0].bytes(), arguments[i + 1].bytes(), *scratch.arena);
        }
      });
}

}  // namespace hqlc::functions

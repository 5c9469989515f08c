#include "runtime/exec/window_evaluator.h"

namespace hqlc {

WindowEvaluator::WindowEvaluator(WindowColumns columns, const WindowSpec& spec)
    : gatherer_(*columns.layout, columns.first, spec.passedColumns),
      streams_(std::all_of(spec.functions.begin(), spec.functions.end(), hqlc::streams)) {
  for (const WindowFunctionSpec& function : spec.functions) {
    functions_.push_back(makeWindowFunction(function, spec, columns));
    results_.emplace_back(function.result.width());
  }
}

void WindowEvaluator::start(WindowStretch stretch) {
  stretch_ = std::move(stretch);
  done_ = 0;
}

const Batch* WindowEvaluator::next() {
  const uint32_t count = std::min<size_t>(kBatchRows, stretch_.rows.size() - done_);
  if (count == 0) return nullptr;
  arena_.reset();
  Batch& batch = gatherer_.gather(stretch_.rows.data() + done_, count);
  for (size_t index = 0; index < functions_.size(); ++index) {
    functions_[index]->evaluate(stretch_, done_, count, results_[index], arena_);
    batch.columns.push_back(results_[index].vector());
  }
  done_ += count;
  return &batch;
}

}  // namespace hqlc

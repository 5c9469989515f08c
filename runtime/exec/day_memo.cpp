#include "runtime/exec/day_memo.h"

#include <vector>

namespace hqlc {
namespace {

class DayMemo final : public ScalarKernel {
 public:
  DayMemo(std::unique_ptr<ScalarKernel> kernel, bool givesBytes)
      : ScalarKernel(run), kernel_(std::move(kernel)), givesBytes_(givesBytes) {}

 private:
  struct Known {
    int64_t day = INT64_MAX;
    Datum result;
  };

  /// Forty-four years.
  static constexpr size_t kMostDays = 16384;

  static void run(ScalarKernel* kernel, const Datum* arguments, Datum* result, Arena* arena) {
    auto& self = *static_cast<DayMemo*>(kernel);
    const auto day = arguments[0].as<int32_t>();
    const Known& known = self.known_[day & self.mask_];
    if (known.day != day) return self.compute(arguments, result, arena);
    *result = known.result;
  }

  [[gnu::noinline]] void compute(const Datum* arguments, Datum* result, Arena* arena) {
    kernel_->entry(kernel_.get(), arguments, result, arena);
    // A long string lies in the arena, which does not last.
    if (givesBytes_ && !result->isNull && !result->storage.isInline()) return;
    if (++computed_ > mask_ && known_.size() < kMostDays) {
      known_.assign(known_.size() * 4, {});
      mask_ = known_.size() - 1;
    }
    const auto day = arguments[0].as<int32_t>();
    known_[day & mask_] = {day, *result};
  }

  std::unique_ptr<ScalarKernel> kernel_;
  bool givesBytes_;
  std::vector<Known> known_{16};
  size_t mask_ = known_.size() - 1;
  size_t computed_ = 0;
};

}  // namespace

std::unique_ptr<ScalarKernel> rememberingDays(std::unique_ptr<ScalarKernel> kernel,
                                              bool givesBytes) {
  return std::make_unique<DayMemo>(std::move(kernel), givesBytes);
}

}  // namespace hqlc

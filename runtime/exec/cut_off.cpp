#include "runtime/exec/cut_off.h"

namespace hqlc {

bool CutOff::sortsAfter(const Datum& a, const Datum& b) const {
  if (a.isNull || b.isNull) return a.isNull != b.isNull && a.isNull != order_.nullsFirst;
  const int sign = compareValues(type_, a, b);
  return order_.descending ? sign < 0 : sign > 0;
}

std::shared_ptr<const Value> CutOff::latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

void CutOff::tighten(const Datum& key) {
  const std::lock_guard lock(mutex_);
  if (!latest_ || sortsAfter(latest_->datum(), key))
    latest_ = std::make_shared<const Value>(type_, key);
}

bool CutOff::excludes(const Datum& key) const {
  const std::shared_ptr<const Value> bound = latest();
  return bound && sortsAfter(key, bound->datum());
}

std::optional<Value> CutOff::earliestIn(const ColumnRange& range, bool mayHaveNulls) const {
  const Value& end = order_.descending ? range.maximum : range.minimum;
  if (end.isNull() || (mayHaveNulls && order_.nullsFirst)) return std::nullopt;
  return end;
}

class CutOff::Test : public RowTest {
 public:
  explicit Test(const CutOff& cutOff) : cutOff_(cutOff) {}

  uint32_t select(size_t /*worker*/, const Batch& columns, Selection rows,
                  uint32_t* kept) override {
    const std::shared_ptr<const Value> bound = cutOff_.latest();
    const Vector keys = columns.columns[0];
    const auto keep = [&](const auto& passes) {
      uint32_t count = 0;
      for (const uint32_t row : rows) {
        kept[count] = row;
        count += passes(row) ? 1 : 0;
      }
      return count;
    };
    if (!bound) return keep([](uint32_t) { return true; });
    const Datum latest = bound->datum();
    const auto keepIntegers = [&, order = cutOff_.order_]<typename T>(T end) {
      return keep([&](uint32_t row) {
        const T key = keys.as<T>()[row];
        return keys.nulls[row] != 0 ? order.nullsFirst : order.descending ? key >= end : key <= end;
      });
    };
    const Type& type = cutOff_.type_;
    if (!latest.isNull && isWordSized(type))
      return type.width() == 4 ? keepIntegers(latest.as<int32_t>())
                               : keepIntegers(latest.as<int64_t>());
    return keep([&, width = type.width()](uint32_t row) {
      return !cutOff_.sortsAfter(keys.at(row, width), latest);
    });
  }

 private:
  const CutOff& cutOff_;
};

std::unique_ptr<RowTest> CutOff::test() const { return std::make_unique<Test>(*this); }

}  // namespace hqlc

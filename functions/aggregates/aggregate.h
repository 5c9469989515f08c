#pragma once

#include <algorithm>
#include <new>

#include "functions/framework/arguments.h"
#include "functions/framework/kernels.h"

namespace hqlc::functions {

/// Makes a kernel of a struct that has a `State`, `update` and `finish`, and `merge` if the state
/// points nowhere.
template <typename Logic>
class LogicKernel final : public AggregateKernel {
 public:
  explicit LogicKernel(Logic logic) : logic_(std::move(logic)) {}

  size_t stateSize() const override { return sizeof(State); }
  bool isPlain() const override { return kMerges; }
  void initialize(char* state) const override { new (state) State(); }
  void update(char* state, const Datum* arguments, Arena& arena) const override {
    logic_.update(*reinterpret_cast<State*>(state), arguments, arena);
  }
  void merge(char* state, const char* other) const override {
    if constexpr (kMerges)
      logic_.merge(*reinterpret_cast<State*>(state), *reinterpret_cast<const State*>(other));
  }
  Datum finish(char* state, Arena& arena) const override {
    return logic_.finish(*reinterpret_cast<State*>(state), arena);
  }

 private:
  using State = typename Logic::State;
  static_assert(std::is_trivially_destructible_v<State> && alignof(State) <= 8);
  static constexpr bool kMerges = requires { &Logic::merge; };

  Logic logic_;
};

template <typename Logic>
BoundFunction bindAggregate(std::vector<Type> parameters, Type result, Logic logic) {
  BoundFunction function = bindSignature(std::move(parameters), std::move(result));
  function.aggregate = std::make_shared<const LogicKernel<Logic>>(std::move(logic));
  return function;
}

/// A growing array inside an aggregate's state, which no destructor will free.
template <typename T>
class ArenaVector {
 public:
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](size_t index) const { return data_[index]; }
  void shrink(size_t size) { size_ = static_cast<uint32_t>(size); }
  void push(const T& value, Arena& arena) {
    if (size_ == capacity_) {
      if (capacity_ > INT32_MAX) fail("a group has too many values to collect");
      capacity_ = std::max(4U, capacity_ * 2);
      T* larger = reinterpret_cast<T*>(arena.allocate(sizeof(T) * capacity_));
      std::copy(begin(), end(), larger);
      data_ = larger;
    }
    data_[size_++] = value;
  }

 private:
  T* data_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

/// Statistics take numbers, and text and timestamps as doubles.
inline void requireMeasurable(const CallSite& call, size_t index) {
  const Type& type = call.types[index];
  if (!type.isNumeric() && !type.isText() && !type.is(TypeKind::Timestamp) &&
      !type.is(TypeKind::Null))
    rejectArgument(call, index, "a number");
}

}  // namespace hqlc::functions

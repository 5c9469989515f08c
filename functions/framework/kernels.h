#pragma once

#include <optional>
#include <string>
#include <type_traits>

#include "common/values/nested.h"
#include "functions/function.h"

// Turns a lambda on datums into a kernel, for functions whose types depend on the call.
namespace hqlc::functions {

/// A kernel's buffers, empty at each call and reused so that rows allocate nothing. A function
/// that needs more state derives from it.
struct Scratch {
  std::string text;
  NestedBuilder members;
  Arena* arena = nullptr;

  /// What was written to `text`, fit to be returned.
  std::string_view keptText() const {
    return text.size() <= StringRef::kInline ? std::string_view(text) : arena->copy(text);
  }
  Datum textDatum() const { return Datum::ofBytes(keptText()); }
  Datum membersDatum() { return members.finish(*arena); }
};

/// Something costly that is made from an argument, such as a compiled pattern. It is made again
/// only when the argument changes, so a constant is set up once.
template <typename T>
class Cached {
 public:
  template <typename Make>
  T& get(std::string_view argument, Make make) {
    if (!value_ || !equalBytes(argument, argument_)) [[unlikely]]
      remake(argument, make);
    return *value_;
  }
  T& get(std::string_view argument) {
    return get(argument, [](std::string_view text) { return T(text); });
  }

 private:
  template <typename Make>
  [[gnu::noinline]] void remake(std::string_view argument, Make make) {
    value_.reset();
    value_.emplace(make(argument));
    argument_ = argument;
  }

  std::string argument_;
  std::optional<T> value_;
};

/// For functions that need no buffers.
struct Stateless {};

template <typename State, typename Body>
class BodyKernel final : public ScalarKernel {
 public:
  explicit BodyKernel(Body body) : ScalarKernel(run), body_(std::move(body)) {}

 private:
  static void run(ScalarKernel* kernel, const Datum* arguments, Datum* result, Arena* arena) {
    auto& self = *static_cast<BodyKernel*>(kernel);
    if constexpr (std::is_base_of_v<Scratch, State>) {
      self.state_.text.clear();
      self.state_.members.clear();
      self.state_.arena = arena;
    }
    // Made in place: copying a datum whose parts were just stored would stall the processor.
    if constexpr (std::is_invocable_v<Body, const Datum*>) {
      new (result) Datum(self.body_(arguments));
    } else {
      new (result) Datum(self.body_(arguments, self.state_));
    }
  }

  Body body_;
  State state_;
};

BoundFunction bindSignature(std::vector<Type> parameters, Type result);
BoundFunction bindIntrinsic(Intrinsic intrinsic, std::vector<Type> parameters, Type result);
/// Gives its one argument, once that is cast to the type.
BoundFunction bindIdentity(const Type& type);
/// Ignores its arguments.
BoundFunction bindConstant(std::vector<Type> parameters, const Value& value);

/// `body` is `Datum(const Datum* arguments)` or `Datum(const Datum* arguments, State&)`.
template <typename State = Scratch, typename Body>
BoundFunction bindScalar(std::vector<Type> parameters, Type result, Body body) {
  using Needed = std::conditional_t<std::is_invocable_v<Body, const Datum*>, Stateless, State>;
  BoundFunction function = bindSignature(std::move(parameters), std::move(result));
  function.makeScalar = [body = std::move(body)] {
    return std::unique_ptr<ScalarKernel>(new BodyKernel<Needed, Body>(body));
  };
  return function;
}

/// The body is called for NULL arguments too.
inline BoundFunction seeingNulls(BoundFunction function) {
  function.propagatesNull = false;
  return function;
}

inline BoundFunction varying(BoundFunction function) {
  function.deterministic = false;
  return function;
}

}  // namespace hqlc::functions

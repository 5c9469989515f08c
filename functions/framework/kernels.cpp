#include "functions/framework/kernels.h"

namespace hqlc::functions {

BoundFunction bindSignature(std::vector<Type> parameters, Type result) {
  return {.parameters = std::move(parameters), .result = std::move(result)};
}

BoundFunction bindIntrinsic(Intrinsic intrinsic, std::vector<Type> parameters, Type result) {
  BoundFunction function = bindSignature(std::move(parameters), std::move(result));
  function.intrinsic = intrinsic;
  return function;
}

BoundFunction bindIdentity(const Type& type) {
  return bindScalar({type}, type, [](const Datum* arguments) { return arguments[0]; });
}

BoundFunction bindConstant(std::vector<Type> parameters, const Value& value) {
  return bindScalar(std::move(parameters), value.type(),
                    [value](const Datum*) { return value.datum(); });
}

}  // namespace hqlc::functions

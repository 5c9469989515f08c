#pragma once

#include <llvm-c/Types.h>

#include <memory>
#include <string>

namespace hqlc {

enum class Tier : uint8_t {
  /// FastISel and nothing else: about ten times quicker to compile, and a few times slower to run.
  Fast,
  Optimized,
};

/// Every generated function has this signature. It holds no addresses, so any statement can reuse
/// it: whatever it calls or touches comes through `slots` and the two arguments.
using EntryPoint = int64_t (*)(void* const* slots, const void* first, int64_t second);

/// Machine code, which stays loaded as long as this does.
class NativeCode {
 public:
  virtual ~NativeCode() = default;
  EntryPoint entry = nullptr;
};

/// Compiles a module of one function, which it may change. Safe to call from many threads.
std::shared_ptr<const NativeCode> compile(LLVMModuleRef module, Tier tier);

std::string irText(LLVMModuleRef module);
std::string assemblyText(LLVMModuleRef module);

}  // namespace hqlc

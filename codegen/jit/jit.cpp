#include "codegen/jit/jit.h"

#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#include <llvm/ExecutionEngine/Orc/Core.h>
#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/ExecutionEngine/Orc/RTDyldObjectLinkingLayer.h>
#include <llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h>
#include <llvm/ExecutionEngine/SectionMemoryManager.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Object/SymbolSize.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <mutex>
#include <unordered_map>

#include "codegen/jit/quick_forms.h"
#include "common/diagnostic.h"

namespace hqlc {
namespace {

namespace orc = llvm::orc;

template <typename T>
T checked(llvm::Expected<T> result) {
  if (!result) fail("cannot generate code: {}", llvm::toString(result.takeError()));
  return std::move(*result);
}

void check(llvm::Error error) {
  if (error) fail("cannot generate code: {}", llvm::toString(std::move(error)));
}

/// A named level, since parsing the processor's own list of features takes a millisecond.
orc::JITTargetMachineBuilder describeHost() {
  orc::JITTargetMachineBuilder host{llvm::Triple(llvm::sys::getProcessTriple())};
#ifdef __x86_64__
  host.setCPU(__builtin_cpu_supports("x86-64-v3") ? "x86-64-v3" : "x86-64-v2");
#endif
  return host;
}

/// LLVM's passes for one tier. Setting them up costs as much as a small function, so they are kept.
class Compiler {
 public:
  Compiler(const orc::JITTargetMachineBuilder& host, Tier tier, llvm::CodeGenFileType output) {
    orc::JITTargetMachineBuilder builder = host;
    builder.setCodeGenOptLevel(tier == Tier::Fast ? llvm::CodeGenOptLevel::None
                                                  : llvm::CodeGenOptLevel::Less);
    machine_ = checked(builder.createTargetMachine());
    if (tier == Tier::Optimized) {
      passes_.add(llvm::createSROAPass());
      passes_.add(llvm::createEarlyCSEPass());
      passes_.add(llvm::createInstructionCombiningPass());
      passes_.add(llvm::createCFGSimplificationPass());
    }
    machine_->addPassesToEmitFile(passes_, stream_, nullptr, output);
  }

  llvm::StringRef run(llvm::Module& module) {
    module.setDataLayout(machine_->createDataLayout());
    module.setTargetTriple(machine_->getTargetTriple());
    output_.clear();
    passes_.run(module);
    return stream_.str();
  }

 private:
  std::unique_ptr<llvm::TargetMachine> machine_;
  llvm::SmallVector<char, 0> output_;
  llvm::raw_svector_ostream stream_{output_};
  llvm::legacy::PassManager passes_;
};

class LoadedCode : public NativeCode {
 public:
  explicit LoadedCode(orc::ResourceTrackerSP tracker) : tracker_(std::move(tracker)) {}
  ~LoadedCode() override { llvm::consumeError(tracker_->remove()); }

 private:
  orc::ResourceTrackerSP tracker_;
};

/// Names generated functions for `perf`, in the file where it looks for them.
void writePerfSymbols(const llvm::object::ObjectFile& object,
                      const llvm::RuntimeDyld::LoadedObjectInfo& loaded) {
  static FILE* const map =
      std::fopen(("/tmp/perf-" + std::to_string(getpid()) + ".map").c_str(), "wxe");
  if (map == nullptr) return;
  const auto relocated = loaded.getObjectForDebug(object);
  for (const auto& [symbol, size] : llvm::object::computeSymbolSizes(*relocated.getBinary())) {
    if (checked(symbol.getType()) != llvm::object::SymbolRef::ST_Function) continue;
    fmt::print(map, "{:x} {:x} {}\n", checked(symbol.getAddress()), size,
               std::string_view(checked(symbol.getName())));
  }
  std::fflush(map);
}

class Jit {
 public:
  static Jit& instance() {
    static auto* const jit = [] {  // Never destroyed: other threads may be running its code.
      llvm::InitializeNativeTarget();
      llvm::InitializeNativeTargetAsmPrinter();
      return new Jit;
    }();
    return *jit;
  }

  const orc::JITTargetMachineBuilder& host() const { return host_; }

  std::shared_ptr<const NativeCode> compile(llvm::Module& module, Tier tier) {
    std::string key = irText(llvm::wrap(&module));
    auto& [idle, cache] = tiers_[static_cast<size_t>(tier)];
    std::unique_lock lock(mutex_);
    if (const auto found = cache.find(key); found != cache.end()) return found->second;
    std::unique_ptr<Compiler> compiler = idle.empty() ? nullptr : idle.pop_back_val();
    const std::string name = module.getName().str() + "." + std::to_string(++functions_);
    lock.unlock();

    if (tier == Tier::Fast) rewriteForFastIsel(llvm::wrap(&*module.begin()));
    std::string complaint;
    llvm::raw_string_ostream complaints(complaint);
    if (verifies_ && llvm::verifyModule(module, &complaints))
      fail("invalid generated code: {}", complaint);
    if (!compiler)
      compiler = std::make_unique<Compiler>(host_, tier, llvm::CodeGenFileType::ObjectFile);
    module.begin()->setName(name);
    auto object = llvm::MemoryBuffer::getMemBufferCopy(compiler->run(module));

    lock.lock();
    idle.push_back(std::move(compiler));
    auto code = load(std::move(object), name);
    if (cache.size() >= kCachedFunctions) {
      cache.clear();
      session_.getSymbolStringPool()->clearDeadEntries();
    }
    if (key.size() <= kLargestCachedText) cache.emplace(std::move(key), code);
    return code;
  }

 private:
  static constexpr size_t kCachedFunctions = 512;
  static constexpr size_t kLargestCachedText = size_t{64} * 1024;

  struct TierState {
    llvm::SmallVector<std::unique_ptr<Compiler>> idleCompilers;
    std::unordered_map<std::string, std::shared_ptr<const NativeCode>> cache;
  };

  Jit() {
    // All that LLVM calls on its own. Generated code reaches everything else through its slots.
    const auto symbol = [&](const char* name, auto* address) {
      return orc::SymbolMap::value_type(session_.intern(name),
                                        orc::ExecutorSymbolDef::fromPtr(address));
    };
    check(library_.define(orc::absoluteSymbols(
        {symbol("memcpy", &memcpy), symbol("memmove", &memmove), symbol("memset", &memset)})));
    if (std::getenv("HQLC_PERF_MAP") != nullptr) {
      linker_.setNotifyLoaded(
          [](auto&, const auto& object, const auto& loaded) { writePerfSymbols(object, loaded); });
    }
  }

  std::shared_ptr<const NativeCode> load(std::unique_ptr<llvm::MemoryBuffer> object,
                                         const std::string& name) {
    const orc::ResourceTrackerSP tracker = library_.createResourceTracker();
    auto code = std::make_shared<LoadedCode>(tracker);
    check(linker_.add(tracker, std::move(object)));
    code->entry = checked(session_.lookup({&library_}, name)).getAddress().toPtr<EntryPoint>();
    return code;
  }

  const bool verifies_ = std::getenv("HQLC_VERIFY_IR") != nullptr;
  orc::JITTargetMachineBuilder host_ = describeHost();
  orc::ExecutionSession session_{checked(orc::SelfExecutorProcessControl::Create())};
  orc::RTDyldObjectLinkingLayer linker_{session_, [](const llvm::MemoryBuffer&) {
                                          return std::make_unique<llvm::SectionMemoryManager>();
                                        }};
  orc::JITDylib& library_ = session_.createBareJITDylib("queries");
  std::mutex mutex_;
  std::array<TierState, 2> tiers_;
  uint64_t functions_ = 0;
};

}  // namespace

std::shared_ptr<const NativeCode> compile(LLVMModuleRef module, Tier tier) {
  return Jit::instance().compile(*llvm::unwrap(module), tier);
}

std::string irText(LLVMModuleRef module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::unwrap(module)->begin()->print(stream);
  return text;
}

std::string assemblyText(LLVMModuleRef module) {
  Compiler compiler(Jit::instance().host(), Tier::Optimized, llvm::CodeGenFileType::AssemblyFile);
  return compiler.run(*llvm::unwrap(module)).str();
}

}  // namespace hqlc

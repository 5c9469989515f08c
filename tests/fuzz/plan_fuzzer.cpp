// Binds and optimises a script, or binds it as lint does. Nothing is run.

#include "fuzz/compile.h"
#include "fuzz/fuzz.h"

namespace hqlc::fuzz {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  compile(std::string(textOf(data, size)), /*tolerant=*/size % 4 == 0);
  return 0;
}

}  // namespace hqlc::fuzz

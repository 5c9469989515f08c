#pragma once

#include <llvm-c/Types.h>

namespace hqlc {

/// Rewrites what FastISel cannot translate, chiefly 128-bit integers, into what it can. A block
/// with one such instruction would go to the general selector, which is ten times slower.
/// Each value must be defined before its uses in the order of the blocks, except for phis.
void rewriteForFastIsel(LLVMValueRef function);

}  // namespace hqlc

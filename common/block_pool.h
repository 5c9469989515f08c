#pragma once

#include <cstddef>

// Where blocks come from. Touching a fresh page costs far more than filling it, so freed memory is
// kept, and serves later blocks of any size.
namespace hqlc::block_pool {

/// The size, no smaller, in which the pool deals.
size_t roundedSize(size_t bytes);
/// Takes a rounded size. Throws Error if the system refuses.
char* take(size_t bytes);
void give(char* block, size_t bytes);

}  // namespace hqlc::block_pool

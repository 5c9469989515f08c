#pragma once

#include <cstddef>
#include <cstdint>

/// The one function of the module that wraps Apache's ORC library, whose LZO, unlike liblzo, is not
/// under the GPL. Gives the size of the result, or -1 if the input is damaged.
extern "C" __attribute__((visibility("default"))) int64_t hqlcDecompressLzo(const char* input,
                                                                            size_t size, char* out,
                                                                            size_t capacity);

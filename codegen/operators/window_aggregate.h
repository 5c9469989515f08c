#pragma once

#include "codegen/operators/translator.h"

namespace hqlc {

/// Makes each worker's kernel for an aggregate over a window of about this many rows.
std::function<std::shared_ptr<const AggregateKernel>()> aggregateMaker(const WindowCall& call,
                                                                       Translator& translator,
                                                                       double rows);

}  // namespace hqlc

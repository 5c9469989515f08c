#pragma once

#include "analyzer/optimizer/optimizer.h"
#include "codegen/tables/table_files.h"

namespace hqlc {

/// Estimates from footers where they tell enough, and otherwise from the first batch of a file.
std::unique_ptr<Estimator> makeFileEstimator(TableFiles& files);

}  // namespace hqlc

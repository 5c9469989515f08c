#pragma once

#include "codegen/operators/translator.h"

// What an aggregation or a sort can gain from the way in which its keys are stored.
namespace hqlc {

/// If the keys depend only on stored columns of a large scan that feeds the pipeline directly, and
/// text is among those, asks the scan to combine their dictionary codes. Gives that BIGINT column.
std::optional<ColumnId> requestKeyCodes(Translator& translator, const PlanNode& input,
                                        const std::vector<ExprPtr>& keys);

/// A key that is a stored integer whose ranges in the scan's morsels at most touch, if there is
/// one.
std::optional<size_t> findClusteredKey(Translator& translator, const PlanNode& input,
                                       const std::vector<ExprPtr>& keys);

/// If the key is a stored column of a large scan that feeds the pipeline directly, asks the scan to
/// drop what lies beyond the cut-off, and says so.
bool requestCutOff(Translator& translator, const PlanNode& input, const Expr& key,
                   const CutOff& cutOff);

}  // namespace hqlc

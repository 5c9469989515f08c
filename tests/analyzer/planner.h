#pragma once

#include <string>

#include "analyzer/analyze.h"
#include "analyzer/optimizer/optimizer.h"

namespace hqlc {

/// Binds and optimises scripts over tables that have statistics but no files. A table declares them
/// as properties: 'rows' = 'N', and for a column 'NAME' = 'DISTINCT' or 'DISTINCT,MIN,MAX'.
class Planner : private Estimator {
 public:
  /// Starts with the tables in tables.hql.
  Planner();

  /// The optimised plans of the script's queries and inserts, or its first error.
  std::string plansOf(const std::string& script, bool withEstimates = false);

  /// How often column statistics were read.
  int columnRequests = 0;

 private:
  double rows(const Scan& scan) override;
  ColumnEstimate column(const Scan& scan, const ScanColumn& column) override;
  std::string plansOf(BoundStatement& statement);

  ScriptState state_;
  std::unique_ptr<ConstantEvaluator> constants_;
  /// The catalog's records point into them.
  std::vector<std::unique_ptr<SourceFile>> files_;
};

std::string readTestFile(const std::string& path);

}  // namespace hqlc

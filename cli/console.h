#pragma once

#include <memory>

#include "cli/output/output.h"
#include "cli/output/progress_bar.h"
#include "common/session.h"
#include "driver/client.h"
#include "driver/ordered_output.h"

namespace hqlc::cli {

struct ConsoleOptions {
  /// Leaves out "OK", the time taken, notes and the progress bar.
  bool silent = false;
  /// Repeats each statement before it runs.
  bool verbose = false;
};

/// The hive CLI's manners: rows on standard output, all else on standard error.
class Console : public Client {
 public:
  Console(const Session& session, ConsoleOptions options) : session_(session), options_(options) {}

  BatchSink& openResult(const ResultSchema& schema) override;
  void report(const Diagnostics& diagnostics) override;
  void beginStatement(const StatementText& statement) override;
  void endStatement(double seconds) override;

 private:
  void print(const Diagnostics& diagnostics) const;

  const Session& session_;
  ConsoleOptions options_;
  ProgressBar progress_;
  std::unique_ptr<OrderedOutput> result_;
};

}  // namespace hqlc::cli

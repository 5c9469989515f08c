#pragma once

#include <memory>

#include "common/session.h"
#include "driver/client.h"
#include "driver/ordered_output.h"

namespace hqlc::cli {

struct ConsoleOptions {
  /// Leaves out "OK", the time taken and notes.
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
  const Session& session_;
  ConsoleOptions options_;
  std::unique_ptr<OrderedOutput> result_;
};

}  // namespace hqlc::cli

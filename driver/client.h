#pragma once

#include <string>
#include <vector>

#include "common/diagnostic.h"
#include "frontend/script.h"
#include "runtime/batch.h"

namespace hqlc {

namespace ast {
struct Statement;
}

struct ResultColumn {
  /// As hive.cli.print.header and JDBC give it, such as `t.a`.
  std::string name;
  Type type;
};

struct ResultSchema {
  std::vector<ResultColumn> columns;
  /// Lines of text from SHOW, DESCRIBE or EXPLAIN, where the hive CLI prints a space for NULL.
  bool isListing = false;
  /// False for SET, `dfs` and the like, which the hive CLI prints with no header.
  bool hasHeader = true;
};

/// Whoever a connection works for: a terminal, a test or a remote client. Calls come from the
/// thread that runs the statement, or for `report` from one worker at a time.
class Client {
 public:
  virtual ~Client() = default;

  /// Where a result's rows go, from `begin` to `finish`. Most statements have one result or none.
  virtual BatchSink& openResult(const ResultSchema& schema) = 0;
  /// Warnings and notes, and the errors of a failed statement, the one that Hive would give first.
  virtual void report(const Diagnostics& diagnostics) = 0;
  virtual void beginStatement(const StatementText& statement) {}
  /// Before the statement binds or waits for anything. It may refuse it by throwing Error.
  virtual void statementParsed(const ast::Statement& statement) {}
  /// Only after a statement that succeeded and that Hive's CLI would have timed.
  virtual void endStatement(double seconds) {}
};

}  // namespace hqlc

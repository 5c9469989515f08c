#pragma once

#include <atomic>
#include <memory>

#include "common/session.h"
#include "driver/client.h"
#include "driver/connection_options.h"
#include "driver/script_file.h"

namespace hqlc {

class Catalog;
class Warehouse;

/// The one statement loop, with all that lasts between statements: database, settings, variables
/// and temporary objects. A process may have many; each is for one thread at a time, which needs a
/// large stack (large_stack.h). Nothing is opened before a statement needs it.
class Connection {
 public:
  explicit Connection(ConnectionOptions options);
  /// Drops the temporary tables.
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// Runs the statements up to the first that fails, whose errors go to the client and are never
  /// thrown. Gives the hive CLI's exit status: 0 for success.
  int run(const Script& script, Client& client);
  /// The same, for callers that cancel one run and no other: it watches this flag, not `cancel`.
  int run(const Script& script, Client& client, const std::atomic<bool>& cancelled);
  /// Makes the run in progress fail soon, or else the next. Safe from any thread and from a signal
  /// handler.
  void cancel();
  /// Whether the latest script said QUIT or EXIT.
  bool hasQuit() const;

  /// As `SET hivevar:NAME=VALUE`, but the value is taken as it is.
  void setVariable(const std::string& name, std::string value);

  const Session& session() const;
  Settings& settings();
  Warehouse& warehouse();
  /// Use it inside a ReadScope of the warehouse.
  const Catalog& catalog() const;

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace hqlc

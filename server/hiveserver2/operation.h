#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>

#include "driver/connection.h"
#include "driver/ordered_output.h"
#include "server/hiveserver2/result_spool.h"

namespace hqlc::server {

/// An error as JDBC shows it.
struct Failure {
  std::string sqlState;
  int code = 0;
  std::string message;
};

/// A statement or a metadata call. Its session's thread runs it while its client's thread watches.
class Operation : private Client {
 public:
  /// The protocol's numbers.
  enum class State : uint8_t {
    Running = 1,
    Finished = 2,
    Cancelled = 3,
    Failed = 5,
    Pending = 7,
    TimedOut = 8
  };
  using Task = std::function<void(Operation& operation, Connection& connection)>;

  /// A timeout of 0 is none.
  explicit Operation(Task task, int64_t timeoutSeconds = 0);

  // For the session's thread, and the last two for the task.
  void run(Connection& connection);
  /// `settings` hold for this statement alone.
  void runStatement(Connection& connection, std::string sql, const Properties& settings = {});
  ResultSpool& startResult(ResultSchema schema);

  /// A statement that is past its commit finishes all the same.
  void cancel();
  /// Whether it has ended by then. It is here that the timeout takes effect.
  bool waitForEnd(int milliseconds);
  State state() const;
  /// Empty until the statement has been parsed.
  std::optional<bool> hasResult() const;
  /// The lines that have not been taken yet.
  std::vector<std::string> takeLog();

  // These two only after it has ended.
  /// Why it has not finished.
  const Failure& failure() const { return *failure_; }
  ResultSpool& result();

 private:
  BatchSink& openResult(const ResultSchema& schema) override;
  void report(const Diagnostics& diagnostics) override;
  void statementParsed(const ast::Statement& statement) override;
  void endStatement(double seconds) override;

  /// These need the lock.
  void log(std::string_view level, std::string_view text);
  void end();

  Task task_;
  int64_t deadline_;
  std::atomic<bool> isCancelled_ = false;
  std::optional<ResultSpool> result_;
  std::optional<OrderedOutput> output_;

  mutable std::mutex mutex_;
  std::condition_variable ended_;
  State state_ = State::Pending;
  bool hasTimedOut_ = false;
  std::optional<bool> hasResult_;
  std::optional<Failure> failure_;
  std::vector<std::string> log_;
};

}  // namespace hqlc::server

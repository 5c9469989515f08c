#include "runtime/warehouse/sqlite.h"

#include <sqlite3.h>

#include <cerrno>
#include <cstring>

#include "common/catalog/partition_name.h"
#include "common/diagnostic.h"
#include "runtime/warehouse/paths.h"

namespace hqlc {
namespace {

/// Our own locks keep writers apart, so SQLite waits only while another process opens the log.
constexpr int kBusyMilliseconds = 60'000;
/// Every process that opens the file reads the whole log, and emptying it costs three syncs.
constexpr int kMostLogPages = 128;

int noteLogSize(void* logPages, sqlite3*, const char*, int pages) {
  *static_cast<int*>(logPages) = pages;
  return SQLITE_OK;
}

}  // namespace

Sqlite::Sqlite(std::string path, bool writable) : path_(std::move(path)) {
  std::string uri = "file:" + escapePathName(path_);
  // SQLite would have to make a log in order to read, and with none there is nothing to miss.
  if (!writable && !statusOf(path_ + "-wal").exists()) uri += "?immutable=1";
  const int access = writable ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
  if (sqlite3_open_v2(uri.c_str(), &connection_, access | SQLITE_OPEN_URI, nullptr) != SQLITE_OK) {
    const std::string_view cause = std::strerror(sqlite3_system_errno(connection_));
    sqlite3_close(connection_);
    fail("cannot open the metastore {}: {}", path_, cause);
  }
  sqlite3_busy_timeout(connection_, kBusyMilliseconds);
  sqlite3_db_config(connection_, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  sqlite3_wal_hook(connection_, noteLogSize, &logPages_);
}

Sqlite::~Sqlite() {
  for (const auto& [sql, statement] : prepared_) sqlite3_finalize(statement);
  sqlite3_close(connection_);
}

void Sqlite::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  const int cause = sqlite3_system_errno(connection_);
  if (status == SQLITE_IOERR && cause != 0) {
    fail("the metastore {} failed: {} ({})", path_, sqlite3_errmsg(connection_),
         std::strerror(cause));
  }
  fail("the metastore {} failed: {}", path_, sqlite3_errmsg(connection_));
}

Sqlite::Rows Sqlite::query(const char* sql, std::initializer_list<Argument> arguments) {
  sqlite3_stmt*& statement = prepared_[sql];
  if (statement == nullptr) check(sqlite3_prepare_v2(connection_, sql, -1, &statement, nullptr));
  int position = 0;
  for (const Argument& argument : arguments) {
    ++position;
    if (const auto* bytes = std::get_if<std::string_view>(&argument)) {
      check(sqlite3_bind_blob64(statement, position, bytes->empty() ? "" : bytes->data(),
                                bytes->size(), SQLITE_TRANSIENT));
    } else if (const auto* number = std::get_if<int64_t>(&argument)) {
      check(sqlite3_bind_int64(statement, position, *number));
    } else {
      check(sqlite3_bind_null(statement, position));
    }
  }
  return {*this, statement};
}

void Sqlite::run(const char* sql, std::initializer_list<Argument> arguments) {
  query(sql, arguments).next();
}

int64_t Sqlite::integer(const char* sql, std::initializer_list<Argument> arguments) {
  Rows rows = query(sql, arguments);
  return rows.next() ? rows.integer(0) : 0;
}

void Sqlite::runScript(const char* sql) {
  check(sqlite3_exec(connection_, sql, nullptr, nullptr, nullptr));
}

void Sqlite::commit() {
  try {
    run("COMMIT");
  } catch (const Error&) {
    // If only the sync failed, the next process to open the log would find the commit in it.
    rollback();
    emptyLog();
    throw;
  }
  if (logPages_ >= kMostLogPages) emptyLog();
}

/// If this fails, or a reader is in the way, the log stays and a later commit tries again.
void Sqlite::emptyLog() {
  sqlite3_busy_timeout(connection_, 0);
  sqlite3_wal_checkpoint_v2(connection_, nullptr, SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
  sqlite3_busy_timeout(connection_, kBusyMilliseconds);
  logPages_ = 0;
}

void Sqlite::rollback() noexcept {
  if (sqlite3_get_autocommit(connection_) == 0) {
    sqlite3_exec(connection_, "ROLLBACK", nullptr, nullptr, nullptr);
  }
}

Sqlite::Rows::~Rows() { sqlite3_reset(statement_); }

bool Sqlite::Rows::next() {
  const int status = sqlite3_step(statement_);
  owner_.check(status);
  return status == SQLITE_ROW;
}

bool Sqlite::Rows::isNull(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

int64_t Sqlite::Rows::integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::string_view Sqlite::Rows::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {data, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
}

}  // namespace hqlc

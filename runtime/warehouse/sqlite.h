#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace hqlc {

/// A connection to a SQLite file in write-ahead mode. Errors name the file and the cause.
class Sqlite {
 public:
  /// Bytes are bound as blobs, so that nothing is ever read as SQL or re-encoded.
  using Argument = std::variant<std::nullptr_t, int64_t, std::string_view>;

  class Rows {
   public:
    Rows(const Sqlite& owner, sqlite3_stmt* statement) : owner_(owner), statement_(statement) {}
    ~Rows();
    Rows(const Rows&) = delete;
    Rows& operator=(const Rows&) = delete;

    bool next();
    bool isNull(int column) const;
    int64_t integer(int column) const;
    /// Valid until `next`.
    std::string_view bytes(int column) const;

   private:
    const Sqlite& owner_;
    sqlite3_stmt* statement_;
  };

  Sqlite(std::string path, bool writable);
  ~Sqlite();
  Sqlite(const Sqlite&) = delete;
  Sqlite& operator=(const Sqlite&) = delete;

  /// `sql` is a literal, by whose address the prepared statement is kept.
  Rows query(const char* sql, std::initializer_list<Argument> arguments = {});
  void run(const char* sql, std::initializer_list<Argument> arguments = {});
  /// The first column of the first row, or 0.
  int64_t integer(const char* sql, std::initializer_list<Argument> arguments = {});
  /// Several statements with no arguments.
  void runScript(const char* sql);

  /// Durable on return.
  void commit();
  /// Does nothing outside a transaction.
  void rollback() noexcept;

 private:
  void check(int status) const;
  void emptyLog();

  std::string path_;
  sqlite3* connection_ = nullptr;
  std::unordered_map<const char*, sqlite3_stmt*> prepared_;
  int logPages_ = 0;
};

}  // namespace hqlc

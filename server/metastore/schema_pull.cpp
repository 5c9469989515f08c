#include "server/metastore/schema_pull.h"

#include <fmt/format.h>
#include <thrift/TApplicationException.h>

#include <cstdio>
#include <filesystem>

#include "common/strings.h"
#include "driver/script_file.h"
#include "driver/show/show.h"
#include "frontend/keywords.h"
#include "frontend/parser.h"
#include "runtime/warehouse/paths.h"
#include "server/metastore/records.h"
#include "server/rpc/call.h"

namespace hqlc::server {
namespace {

using Names = std::vector<std::string>;
namespace thrift = apache::thrift;

constexpr Channel::Limits kAnswerLimits{.bytes = 64 << 20, .seconds = 120};
constexpr int kConnectMilliseconds = 10'000;
/// Hive 3 hides insert-only tables from a client that does not claim this.
constexpr int kInsertOnlyTables = 2;

class MetastoreClient {
 public:
  explicit MetastoreClient(std::string_view uri) {
    constexpr std::string_view kScheme = "thrift://";
    const size_t colon = uri.rfind(':');
    const int64_t port = toInteger(uri.substr(colon + 1)).value_or(0);
    if (!uri.starts_with(kScheme) || colon <= kScheme.size() || port < 1 || port > UINT16_MAX)
      fail("'{}' is not of the form thrift://HOST:PORT", uri);
    const auto socket = std::make_shared<thrift::transport::TSocket>(
        std::string(uri.substr(kScheme.size(), colon - kScheme.size())), port);
    socket->setConnTimeout(kConnectMilliseconds);
    socket->open();
    channel_ = std::make_shared<Channel>(socket);
    protocol_ = binaryProtocol(channel_, kAnswerLimits.bytes);
  }

  /// Throws Error if the metastore refuses, and TException if the connection is lost.
  template <typename Result, typename... Arguments>
  Result ask(std::string method, const Arguments&... arguments) {
    protocol_->writeMessageBegin(method, thrift::protocol::T_CALL, 0);
    wire::sendFields(*protocol_, 1, arguments...);
    channel_->expectMessage(kAnswerLimits);
    thrift::protocol::TMessageType type{};
    int32_t sequence = 0;
    protocol_->readMessageBegin(method, type, sequence);
    if (type == thrift::protocol::T_EXCEPTION) {
      thrift::TApplicationException error;
      error.read(protocol_.get());
      fail("{}", error.what());
    }
    Result result;
    hms::Problem problems[3];
    wire::readFields(*protocol_, 0, result, problems[0], problems[1], problems[2]);
    for (const hms::Problem& problem : problems) {
      if (problem.__isset.message) fail("{}", problem.message);
    }
    return result;
  }

 private:
  std::shared_ptr<Channel> channel_;
  std::unique_ptr<Protocol> protocol_;
};

Table readTable(MetastoreClient& client, const std::string& database, const std::string& name) {
  hms::TableRequest request;
  request.database = database;
  request.table = name;
  request.capabilities.values = {kInsertOnlyTables};
  hms::Table wire = client.ask<hms::TableResult>("get_table_req", request).table;
  // Some SerDes, such as Avro's, keep the columns themselves.
  if (wire.storage.columns.empty())
    wire.storage.columns = client.ask<std::vector<hms::FieldSchema>>("get_fields", database, name);
  Table table = fromWire(wire);
  // It changes with every write, but stays, since TBLPROPERTIES cannot be empty.
  table.properties["transient_lastDdlTime"] = std::to_string(table.createTime);
  // A copy that kept its place would take the original's files with it when it was dropped.
  if (table.kind != TableKind::External) table.storage.location.clear();
  return table;
}

/// The text comes from another machine and will be run, so it must define the table and no more.
void requireOnlyDefinition(const std::string& text) {
  const Script script = makeScript("<definition>", text + ";\nUSE x");
  ScriptReader reader(*script, {});
  Diagnostics diagnostics;
  const auto first = reader.next();
  if (!first || !parseStatement(*first, diagnostics))
    fail("its definition does not parse{}",
         diagnostics.empty() ? "" : ": " + diagnostics[0].message);
  const auto second = reader.next();
  if (!second || second->span.begin <= text.size()) fail("its definition is not one statement");
}

std::string scriptOf(const std::string& database, const Table& table) {
  std::string definition(trim(createTableText(table, table.name)));
  if (table.kind == TableKind::View) definition += '\n';  // Its text may end in a comment.
  requireOnlyDefinition(definition);
  const std::string name = quoteIfNeeded(database);
  requireOnlyDefinition("USE " + name);
  return fmt::format("CREATE DATABASE IF NOT EXISTS {0};\nUSE {0};\n\n{1};\n", name, definition);
}

/// Has no dot or slash, so it stays in its folder.
std::string fileNameOf(std::string_view name) {
  if (name.empty()) fail("it has an empty name");
  std::string escaped;
  for (const char c : name) {
    const bool isPlain = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_';
    escaped += isPlain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<uint8_t>(c));
  }
  return escaped;
}

void writeScript(const std::string& path, const std::string& text) {
  std::error_code ignored;  // Opening the file says why.
  std::filesystem::create_directories(parentPath(path), ignored);
  FILE* file = std::fopen(path.c_str(), "we");
  if (file == nullptr) failOnFile("write", path);
  const bool isWritten = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (std::fclose(file) != 0 || !isWritten) failOnFile("write", path);
}

void pullDatabase(MetastoreClient& client, const std::string& database, const std::string& folder,
                  PullSummary& summary) {
  client.ask<hms::Database>("get_database", database);  // Listing one that is missing is no error.
  for (const std::string& name : client.ask<Names>("get_all_tables", database)) {
    try {
      const Table table = readTable(client, database, name);
      writeScript(fmt::format("{}/{}/{}/{}.hql", folder, fileNameOf(database),
                              table.kind == TableKind::View ? "views" : "tables", fileNameOf(name)),
                  scriptOf(database, table));
      ++summary.tables;
    } catch (const Error& error) {
      summary.problems.push_back(fmt::format("left out {}.{}: {}", database, name, error.what()));
    }
  }
}

}  // namespace

PullSummary pullSchema(const std::string& uri, std::vector<std::string> databases,
                       const std::string& folder) {
  silenceThrift();
  PullSummary summary;
  try {
    MetastoreClient client(uri);
    if (databases.empty()) databases = client.ask<Names>("get_all_databases");
    for (const std::string& database : databases)
      pullDatabase(client, toLower(database), normalPath(folder), summary);
  } catch (const thrift::TException& error) {
    fail("cannot read the metastore at {}: {}", uri, error.what());
  }
  return summary;
}

}  // namespace hqlc::server

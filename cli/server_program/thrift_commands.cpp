#include "cli/commands/thrift_commands.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

#include "cli/session_options.h"
#include "cli/terminal.h"
#include "common/strings.h"
#include "server/hiveserver2/service.h"
#include "server/metastore/schema_pull.h"
#include "server/metastore/service.h"
#include "server/rpc/passwords.h"

namespace hqlc::cli {
namespace {

constexpr int kHiveServer2Port = 10000;
constexpr int kMetastorePort = 9083;

std::string readPassword() {
  if (isatty(STDIN_FILENO) != 0) {
    const char* typed = getpass("Password: ");
    return typed != nullptr ? typed : "";
  }
  const std::string text = readTextFile("-");
  return text.substr(0, text.find_first_of("\r\n"));
}

server::ListenOptions listenOptionsOf(const Arguments& arguments, bool isMetastore) {
  server::ListenOptions options;
  options.host = arguments.value("--host").value_or(options.host);
  options.port = static_cast<int>(
      arguments.number("--port", 0, UINT16_MAX, isMetastore ? kMetastorePort : kHiveServer2Port));
  options.certificate = arguments.value("--tls-certificate").value_or("");
  options.privateKey = arguments.value("--tls-key").value_or("");
  options.passwordFile = arguments.value("--password-file").value_or("");
  options.maxConnections = arguments.number("--max-connections", 1, UINT16_MAX,
                                            static_cast<int64_t>(options.maxConnections));
  options.idleSeconds = arguments.number("--idle-timeout", 1, INT32_MAX, options.idleSeconds);
  options.listening = [isMetastore](const std::string& address) {
    writeError(
        fmt::format("Listening on {}://{}\n", isMetastore ? "thrift" : "jdbc:hive2", address));
  };
  options.log = [](const std::string& message) { writeError(message + '\n'); };
  return options;
}

}  // namespace

int runServe(const Arguments& arguments) {
  if (const auto user = arguments.value("--hash-password")) {
    writeOutput(server::passwordEntry(*user, readPassword()) + '\n');
    return 0;
  }
  const bool isMetastore = arguments.has("--metastore");
  const server::ListenOptions listen = listenOptionsOf(arguments, isMetastore);
  ConnectionOptions options = connectionOptionsOf(arguments);
  options.restricted = !arguments.has("--unrestricted");
  isMetastore ? server::serveMetastore(listen, options) : server::serveHiveServer2(listen, options);
  return 0;
}

int runSchema(const Arguments& arguments) {
  const auto uri = arguments.value("uri");
  if (!uri) fail("name the metastore: hqlc schema pull thrift://HOST:PORT");
  const std::string folder = arguments.value("--output").value_or("schema");
  const server::PullSummary summary = server::pullSchema(*uri, arguments.all("--database"), folder);
  for (const std::string& problem : summary.problems) printDiagnostic({.message = problem});
  writeError(fmt::format("Wrote {} tables and views to {}\n", summary.tables, folder));
  return summary.problems.empty() ? 0 : 1;
}

}  // namespace hqlc::cli

#include "cli/commands/thrift_commands.h"
#include "cli/session_options.h"

namespace hqlc::cli {

Command serveCommand() {
  std::vector<Option> options = withSessionOptions({
      {"--metastore", "", "Be a Hive metastore, for Spark and Hive, instead of HiveServer2"},
      {"--host", "ADDRESS",
       "Listen here (default: 127.0.0.1); beyond loopback needs TLS and passwords"},
      {"-p,--port", "N", "Default: 10000, or 9083 for the metastore; 0 takes a free one"},
      {"--tls-certificate", "FILE", "The certificate chain, in PEM"},
      {"--tls-key", "FILE", "Its private key, in PEM"},
      {"--password-file", "FILE", "Let in only these users"},
      {"--hash-password", "USER", "Read a password, print a line for that file, and exit"},
      {"--unrestricted", "", "Let clients run programs and reach any file, as this user can"},
      {"--max-connections", "N", "Default: 256"},
      {"--idle-timeout", "SECONDS", "Close a connection that is silent this long (default: 3600)"},
  });
  // Each client chooses its own.
  std::erase_if(options, [](const Option& option) {
    return option.names == "-i" || option.names == "--database";
  });
  return {.summary = "Serve beeline, JDBC and Python clients, or be a metastore",
          .options = std::move(options),
          .examples =
              "  hqlc serve\n"
              "  beeline -u jdbc:hive2://127.0.0.1:10000\n"
              "  hqlc serve --metastore --warehouse /data/warehouse\n",
          .run = runServe};
}

Command schemaCommand() {
  return {.summary = "Copy a Hive metastore's definitions into DDL files",
          .options = {{"action", "ACTION", "What to do", false, {"pull"}},
                      {"uri", "URI", "The metastore, as thrift://HOST:PORT"},
                      {"-o,--output", "DIR", "Where the files go (default: ./schema)"},
                      {"--database", "NAME", "Only this database", true}},
          .examples = "  hqlc schema pull thrift://127.0.0.1:9083 --database shop\n",
          .run = runSchema};
}

}  // namespace hqlc::cli

#include "server/lsp/server.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "server/lsp/positions.h"
#include "server/lsp/transport.h"
#include "server/lsp/workspace.h"

namespace hqlc::lsp {
namespace {

using Json = nlohmann::json;

enum class ErrorCode : int16_t {
  Parse = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  Internal = -32603,
  NotInitialized = -32002,
};

constexpr std::string_view kCapabilities = R"({
  "serverInfo": {"name": "hqlc"},
  "capabilities": {
    "positionEncoding": "utf-16",
    "textDocumentSync": {"openClose": true, "change": 2, "save": true},
    "hoverProvider": true,
    "definitionProvider": true,
    "completionProvider": {"triggerCharacters": ["."]},
    "codeActionProvider": {"codeActionKinds": ["quickfix"]}
  }
})";

constexpr std::string_view kWatchFiles = R"({
  "id": "watch", "method": "client/registerCapability",
  "params": {"registrations": [{
    "id": "watch", "method": "workspace/didChangeWatchedFiles",
    "registerOptions": {"watchers": [
      {"globPattern": "**/*.{hql,sql,q,ddl,sh}"}, {"globPattern": "**/hqlc.yaml"}
    ]}
  }]}
})";

Json rangeOf(Span span) {
  const auto end = [&](uint32_t offset) -> Json {
    const Position position = positionOf(*span.file, offset);
    return {{"line", position.line}, {"character", position.character}};
  };
  return {{"start", end(span.begin)}, {"end", end(span.end)}};
}

uint32_t offsetIn(const SourceFile& file, const Json& position) {
  return offsetOf(file,
                  {position.at("line").get<size_t>(), position.at("character").get<size_t>()});
}

Span spanIn(const SourceFile& file, const Json& range) {
  const Span span{&file, offsetIn(file, range.at("start")), offsetIn(file, range.at("end"))};
  if (span.end < span.begin) fail("the range ends before it starts");
  return span;
}

std::string uriIn(const Json& params) {
  return params.at("textDocument").at("uri").get<std::string>();
}

/// Markdown that shows the texts as they are.
std::string markdownOf(const Symbol& symbol) {
  std::string fence = "```";
  while (symbol.signature.find(fence) != std::string::npos) fence += '`';
  std::string markdown = fmt::format("{0}sql\n{1}\n{0}\n", fence, symbol.signature);
  for (const char c : symbol.description) {
    if (std::string_view("\\`*_[]<>#|&~").find(c) != std::string_view::npos) markdown += '\\';
    markdown += c;
  }
  return markdown;
}

class Server {
 public:
  explicit Server(const std::function<void(std::string_view)>& write) : write_(write) {}

  int run(int input) {
    for (MessageReader reader(input); !hasExited_;) {
      // While keystrokes queue up, only the last is linted.
      if (!reader.hasMore()) publishDiagnostics();
      std::optional<std::string> body;
      try {
        body = reader.next();
      } catch (const Error& error) {
        refuse(nullptr, ErrorCode::Parse, error.what());
        continue;
      }
      if (!body) break;
      receive(Json::parse(*body, nullptr, false));
    }
    return isShutDown_ ? 0 : 1;
  }

 private:
  using Handler = Json (Server::*)(const Json& params);

  static Handler handlerOf(std::string_view method) {
    constexpr std::pair<std::string_view, Handler> kHandlers[] = {
        {"initialize", &Server::initialize},
        {"initialized", &Server::watchFiles},
        {"shutdown", &Server::shutDown},
        {"textDocument/didOpen", &Server::open},
        {"textDocument/didChange", &Server::change},
        {"textDocument/didClose", &Server::close},
        {"textDocument/didSave", &Server::reload},
        {"workspace/didChangeWatchedFiles", &Server::reload},
        {"textDocument/hover", &Server::hover},
        {"textDocument/definition", &Server::definition},
        {"textDocument/completion", &Server::completion},
        {"textDocument/codeAction", &Server::quickFixes},
    };
    for (const auto& [name, handler] : kHandlers) {
      if (name == method) return handler;
    }
    return nullptr;
  }

  void send(Json message) {
    message["jsonrpc"] = "2.0";
    write_(withHeader(message.dump(-1, ' ', false, Json::error_handler_t::replace)));
  }
  void notify(std::string_view method, Json params) {
    send({{"method", method}, {"params", std::move(params)}});
  }
  void refuse(const Json& id, ErrorCode code, std::string_view why) {
    send({{"id", id}, {"error", {{"code", code}, {"message", why}}}});
  }
  void log(std::string_view error) {
    notify("window/logMessage", {{"type", 1}, {"message", error}});
  }

  void receive(const Json& message) {
    if (message.is_discarded()) return refuse(nullptr, ErrorCode::Parse, "the body is not JSON");
    const bool hasId = message.contains("id") && message["id"].is_primitive();
    const Json id = hasId ? message["id"] : Json();
    if (hasId && (message.contains("result") || message.contains("error"))) return;
    if (!message.contains("method") || !message["method"].is_string() ||
        hasId != message.contains("id"))
      return refuse(id, ErrorCode::InvalidRequest, "this is no JSON-RPC request or notification");

    const auto method = message["method"].get<std::string>();
    hasExited_ = method == "exit";
    const Handler handler = handlerOf(method);
    const auto decline = [&](ErrorCode code, std::string_view why) {
      if (hasId) refuse(id, code, why);
    };
    if (!isInitialized_ && method != "initialize")
      return decline(ErrorCode::NotInitialized, "initialize must come first");
    if (isShutDown_) return decline(ErrorCode::InvalidRequest, "the server has shut down");
    if (handler == nullptr) return decline(ErrorCode::MethodNotFound, "no method " + method);
    const Json none;
    call(handler, message.contains("params") ? message["params"] : none, hasId ? &id : nullptr);
  }

  /// `id` is null for a notification.
  void call(Handler handler, const Json& params, const Json* id) {
    const auto report = [&](ErrorCode code, std::string_view why) {
      id != nullptr ? refuse(*id, code, why) : log(why);
    };
    try {
      if (id != nullptr) publishDiagnostics();
      Json result = (this->*handler)(params);
      if (id != nullptr) send({{"id", *id}, {"result", std::move(result)}});
    } catch (const Json::exception& error) {
      report(ErrorCode::InvalidParams, error.what());
    } catch (const Error& error) {
      report(ErrorCode::InvalidParams, error.what());
    } catch (const std::exception& error) {
      report(ErrorCode::Internal, error.what());
    }
  }

  Json initialize(const Json& params) {
    if (params.contains("workspaceFolders") && !params["workspaceFolders"].empty()) {
      for (const Json& folder : params["workspaceFolders"])
        workspace_.addFolder(folder.at("uri").get<std::string>());
    } else if (params.contains("rootUri") && !params["rootUri"].is_null()) {
      workspace_.addFolder(params["rootUri"].get<std::string>());
    }
    const Json::json_pointer watching(
        "/capabilities/workspace/didChangeWatchedFiles/dynamicRegistration");
    canWatchFiles_ = params.contains(watching) && params[watching] == true;
    isInitialized_ = true;
    return Json::parse(kCapabilities);
  }

  Json watchFiles(const Json&) {
    if (canWatchFiles_) send(Json::parse(kWatchFiles));
    return nullptr;
  }

  Json shutDown(const Json&) {
    isShutDown_ = true;
    return nullptr;
  }

  Json open(const Json& params) {
    workspace_.put(uriIn(params), params["textDocument"].at("text").get<std::string>());
    unpublished_.insert(uriIn(params));
    return nullptr;
  }

  Json change(const Json& params) {
    const std::string uri = uriIn(params);
    for (const Json& change : params.at("contentChanges")) {
      const SourceFile& document = workspace_.document(uri);
      std::string text = change.at("text").get<std::string>();
      if (change.contains("range")) {
        const Span span = spanIn(document, change["range"]);
        text = std::string(document.text()).replace(span.begin, span.end - span.begin, text);
      }
      workspace_.put(uri, std::move(text));
      unpublished_.insert(uri);
    }
    return nullptr;
  }

  Json close(const Json& params) {
    const std::string uri = uriIn(params);
    workspace_.close(uri);
    unpublished_.erase(uri);
    notify("textDocument/publishDiagnostics", {{"uri", uri}, {"diagnostics", Json::array()}});
    return reload(params);
  }

  Json reload(const Json&) {
    workspace_.forgetFiles();
    for (const std::string& uri : workspace_.openUris()) unpublished_.insert(uri);
    return nullptr;
  }

  Json locationOf(Span span) const {
    return {{"uri", workspace_.uriOf(*span.file)}, {"range", rangeOf(span)}};
  }

  Json toJson(const Diagnostic& finding) const {
    constexpr int kSeverities[] = {3, 2, 1};
    Json json = {{"range", rangeOf(finding.span)},
                 {"severity", kSeverities[static_cast<size_t>(finding.severity)]},
                 {"code", finding.rule},
                 {"source", "hqlc"},
                 {"message", finding.message + (finding.help.empty() ? "" : "\n" + finding.help)}};
    for (const Note& note : finding.notes) {
      json["relatedInformation"].push_back(
          {{"location", locationOf(note.span ? note.span : finding.span)},
           {"message", note.message}});
    }
    return json;
  }

  void publishDiagnostics() {
    for (const std::string& uri : std::exchange(unpublished_, {})) {
      Json diagnostics = Json::array();
      try {
        for (const Diagnostic& finding : workspace_.findingsIn(workspace_.document(uri)))
          diagnostics.push_back(toJson(finding));
      } catch (const std::exception& error) {
        log(error.what());
      }
      notify("textDocument/publishDiagnostics",
             {{"uri", uri}, {"diagnostics", std::move(diagnostics)}});
    }
  }

  std::optional<Symbol> symbolIn(const Json& params) {
    const SourceFile& document = workspace_.document(uriIn(params));
    return workspace_.symbolAt(document, offsetIn(document, params.at("position")));
  }

  Json hover(const Json& params) {
    const std::optional<Symbol> symbol = symbolIn(params);
    if (!symbol) return nullptr;
    return {{"contents", {{"kind", "markdown"}, {"value", markdownOf(*symbol)}}},
            {"range", rangeOf(symbol->span)}};
  }

  Json definition(const Json& params) {
    const std::optional<Symbol> symbol = symbolIn(params);
    return symbol && symbol->definition ? locationOf(symbol->definition) : Json();
  }

  Json completion(const Json& params) {
    // Field, Class, Module, Function and Keyword, in the order of Completion::Kind.
    constexpr int kKinds[] = {5, 7, 9, 3, 14};
    const SourceFile& document = workspace_.document(uriIn(params));
    const uint32_t cursor = offsetIn(document, params.at("position"));
    const auto [begin, candidates] = workspace_.completionsAt(document, cursor);
    const Json range = rangeOf({&document, static_cast<uint32_t>(begin), cursor});
    Json items = Json::array();
    for (const auto& [kind, text, detail] : candidates) {
      items.push_back({{"label", text},
                       {"kind", kKinds[static_cast<size_t>(kind)]},
                       {"detail", detail},
                       {"sortText", fmt::format("{:06}", items.size())},
                       {"textEdit", {{"range", range}, {"newText", text}}}});
    }
    // The list depends on what has been typed, so the client must ask again as that changes.
    return {{"isIncomplete", true}, {"items", std::move(items)}};
  }

  Json quickFixes(const Json& params) {
    const std::string uri = uriIn(params);
    const SourceFile& document = workspace_.document(uri);
    const Span asked = spanIn(document, params.at("range"));
    Json actions = Json::array();
    for (const Diagnostic& finding : workspace_.findingsIn(document)) {
      if (!finding.fix || finding.span.end < asked.begin || asked.end < finding.span.begin)
        continue;
      Json action = {{"title", finding.fix->description},
                     {"kind", "quickfix"},
                     {"isPreferred", finding.fix->safety == Safety::Safe}};
      action["diagnostics"].push_back(toJson(finding));
      for (const auto& [span, replacement] : finding.fix->edits)
        action["edit"]["changes"][uri].push_back(
            {{"range", rangeOf(span)}, {"newText", replacement}});
      actions.push_back(std::move(action));
    }
    return actions;
  }

  const std::function<void(std::string_view)>& write_;
  Workspace workspace_{[this](const std::string& warning) {
    notify("window/showMessage", {{"type", 2}, {"message", "hqlc: " + warning}});
  }};
  /// The documents whose diagnostics the client lacks.
  std::set<std::string> unpublished_;
  bool canWatchFiles_ = false;
  bool isInitialized_ = false;
  bool isShutDown_ = false;
  bool hasExited_ = false;
};

}  // namespace

int serve(int input, const std::function<void(std::string_view)>& write) {
  return Server(write).run(input);
}

}  // namespace hqlc::lsp

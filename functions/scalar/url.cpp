#include <algorithm>

#include "common/strings.h"
#include "common/values/parse.h"
#include "functions/framework/definitions.h"
#include "functions/framework/signature.h"
#include "functions/framework/table_kernels.h"

namespace hqlc::functions {
namespace {

using Text = std::string_view;
using Piece = std::optional<Text>;
constexpr size_t kNone = Text::npos;

/// Cuts off and returns what follows the first `mark`.
Piece cutAfter(Text& text, char mark) {
  const size_t at = text.find(mark);
  if (at == kNone) return std::nullopt;
  return std::exchange(text, text.substr(0, at)).substr(at + 1);
}

/// The parts of a java.net.URL.
struct Url {
  static std::optional<Url> parse(Text text) {
    // Java refuses a protocol that it cannot open.
    constexpr Text kProtocols[] = {"http", "https", "ftp", "file", "jar", "mailto"};
    Text scheme = javaTrim(text);
    const Piece afterScheme = cutAfter(scheme, ':');
    const auto* protocol =
        std::find_if(std::begin(kProtocols), std::end(kProtocols),
                     [&](Text known) { return equalsIgnoreCase(scheme, known); });
    if (!afterScheme || protocol == std::end(kProtocols)) return std::nullopt;
    Url url = {.protocol = *protocol, .file = *afterScheme};
    url.ref = cutAfter(url.file, '#');
    if (url.file.starts_with("//")) {
      url.authority = url.file.substr(2, url.file.find_first_of("/?", 2) - 2);
      url.file.remove_prefix(2 + url.authority->size());
      if (!url.readAuthority()) return std::nullopt;
    }
    url.path = url.file;
    url.query = cutAfter(url.path, '?');
    return url;
  }

  bool readAuthority() {
    host = *authority;
    if (const size_t at = host.find('@'); at != kNone) {
      if (at == host.rfind('@')) userInfo = host.substr(0, at);
      host = userInfo ? host.substr(at + 1) : "";
    }
    const size_t colon = host.find(':', host.starts_with('[') ? host.find(']') : 0);
    const Text port = colon == kNone ? "" : host.substr(colon + 1);
    host = host.substr(0, colon);
    return port.size() <= 9 && std::all_of(port.begin(), port.end(), isDigit);
  }

  Piece parameter(Text key) const {
    for (Piece rest = query; rest;) {
      Text pair = *rest;
      rest = cutAfter(pair, '&');
      if (pair.starts_with(key) && pair.substr(key.size()).starts_with('='))
        return pair.substr(key.size() + 1);
    }
    return std::nullopt;
  }

  Piece part(Text name) const {
    if (name == "HOST") return host;
    if (name == "PATH") return path;
    if (name == "QUERY") return query;
    if (name == "REF") return ref;
    if (name == "PROTOCOL") return protocol;
    if (name == "FILE") return file;
    if (name == "AUTHORITY") return authority;
    return name == "USERINFO" ? userInfo : std::nullopt;
  }

  Text protocol;
  Text file;
  Text host;
  Text path;
  Piece authority;
  Piece userInfo;
  Piece query;
  Piece ref;
};

Piece urlPart(Text text, Text name) {
  const std::optional<Url> url = Url::parse(text);
  return url ? url->part(name) : std::nullopt;
}

Piece urlParameter(Text text, Text name, Text key) {
  const std::optional<Url> url = Url::parse(text);
  return url && name == "QUERY" ? url->parameter(key) : std::nullopt;
}

BoundFunction resolveUrlTuple(const CallSite& call) {
  return bindTuple(call, [](Text url, Text name, Arena&) {
    const Piece key = cutAfter(name, ':');
    return toDatum(key ? urlParameter(url, name, *key) : urlPart(url, name));
  });
}

constexpr FunctionDef kFunctions[] = {
    scalar(matching<urlPart, urlParameter>, "parse_url(url, part [, key])",
           "The HOST, PATH, QUERY, REF, PROTOCOL, AUTHORITY, FILE or USERINFO, or one key of the "
           "QUERY.",
           {"parse_url('https://example.org/a?k=v', 'QUERY', 'k')", "v"}),
    table(resolveUrlTuple, "parse_url_tuple(url, part, ...)",
          "One row with each part; 'QUERY:k' is one key of the query.",
          {"SELECT parse_url_tuple('https://example.org/a?k=v', 'HOST', 'QUERY:k')",
           "example.org\tv"}),
};

}  // namespace

extern const FunctionTable kUrlFunctions = kFunctions;

}  // namespace hqlc::functions

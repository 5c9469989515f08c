// There is no JVM to call, so the Java methods that scripts commonly name map to functions of ours.
#include <cmath>

#include "common/values/convert.h"
#include "common/values/text.h"
#include "functions/framework/arguments.h"
#include "functions/framework/definitions.h"
#include "functions/framework/signature.h"
#include "functions/scalar/encoding.h"

namespace hqlc::functions {
namespace {

using Text = std::string_view;

Text encodeUrl(Scratch& scratch, Text text) {
  for (const char byte : text) {
    if (digitValue(byte) < 36 || Text(".-*_ ").find(byte) != Text::npos) {
      scratch.text += byte == ' ' ? '+' : byte;
    } else {
      appendHex(scratch.text += '%', {&byte, 1}, kUpperHex);
    }
  }
  return scratch.keptText();
}

/// As for any exception in a reflected method, Hive gives NULL for a broken escape.
std::optional<Text> decodeUrl(Scratch& scratch, Text text) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      scratch.text += text[at] == '+' ? ' ' : text[at];
      continue;
    }
    if (at + 2 >= text.size() || digitValue(text[at + 1]) >= 16 || digitValue(text[at + 2]) >= 16)
      return std::nullopt;
    scratch.text += static_cast<char>(digitValue(text[at + 1]) * 16 + digitValue(text[at + 2]));
    at += 2;
  }
  return scratch.keptText();
}

template <auto Function>
std::optional<Text> inUtf8(Scratch& scratch, Text text, Text charset) {
  if (charset != "UTF-8" && charset != "utf-8" && charset != "UTF8" && charset != "utf8")
    fail("URLEncoder and URLDecoder work only in UTF-8, not in '{}'", charset);
  return Function(scratch, text);
}

double floorOf(double x) { return std::floor(x); }
double ceilingOf(double x) { return std::ceil(x); }
int64_t nearest(double x) { return saturate<int64_t>(std::floor(x + 0.5)); }

/// Hive calls a method that is not static on a new object, here an empty string.
bool newStringIsEmpty() { return true; }

BoundFunction resolveValueOf(const CallSite& call) {
  requireCount(call, 1);
  return bindIdentity(call.types[0]);
}

template <TypeKind kKind>
BoundFunction resolveParse(const CallSite& call) {
  requireCount(call, 1);
  if (!findConverter(call.types[0], kKind)) rejectArguments(call);
  return bindIdentity(kKind);
}

BoundFunction resolveSha256(const CallSite& call) {
  requireCount(call, 1);
  requireText(call, 0);
  return findFunction("mask_hash")->resolve(call);
}

struct Method {
  Text name;
  /// The built-in that does the same, or else its own resolver.
  Text builtIn;
  Resolver resolve = nullptr;
};

constexpr Method kStaticMethods[] = {
    {"java.lang.Math.abs", "abs"},
    {"java.lang.Math.max", "greatest"},
    {"java.lang.Math.min", "least"},
    {"java.lang.Math.exp", "exp"},
    {"java.lang.Math.pow", "pow"},
    {"java.lang.Math.cbrt", "cbrt"},
    {"java.lang.Math.sqrt", "sqrt"},
    {"java.lang.Math.log", "ln"},
    {"java.lang.Math.sin", "sin"},
    {"java.lang.Math.cos", "cos"},
    {"java.lang.Math.tan", "tan"},
    {"java.lang.Math.random", "rand"},
    {"java.lang.Math.floor", "", matching<floorOf>},
    {"java.lang.Math.ceil", "", matching<ceilingOf>},
    {"java.lang.Math.round", "", matching<nearest>},
    {"java.lang.String.valueOf", "", resolveValueOf},
    {"java.lang.String.isEmpty", "", matching<newStringIsEmpty>},
    {"java.lang.Integer.toString", "", resolveValueOf},
    {"java.lang.Long.toString", "", resolveValueOf},
    {"java.lang.Integer.valueOf", "", resolveParse<TypeKind::Int>},
    {"java.lang.Integer.parseInt", "", resolveParse<TypeKind::Int>},
    {"java.lang.Long.valueOf", "", resolveParse<TypeKind::BigInt>},
    {"java.lang.Long.parseLong", "", resolveParse<TypeKind::BigInt>},
    {"java.lang.Double.valueOf", "", resolveParse<TypeKind::Double>},
    {"java.lang.Double.parseDouble", "", resolveParse<TypeKind::Double>},
    {"java.lang.Long.toBinaryString", "bin"},
    {"java.util.UUID.randomUUID", "uuid"},
    {"java.net.URLEncoder.encode", "", matching<encodeUrl, inUtf8<encodeUrl>>},
    {"java.net.URLDecoder.decode", "", matching<decodeUrl, inUtf8<decodeUrl>>},
    {"org.apache.commons.codec.digest.DigestUtils.md5Hex", "md5"},
    {"org.apache.commons.codec.digest.DigestUtils.shaHex", "sha1"},
    {"org.apache.commons.codec.digest.DigestUtils.sha1Hex", "sha1"},
    {"org.apache.commons.codec.digest.DigestUtils.sha256Hex", "", resolveSha256},
};

bool isEmpty(Text text) { return text.empty(); }
bool contains(Text text, Text part) { return text.find(part) != Text::npos; }
bool startsWith(Text text, Text part) { return text.starts_with(part); }
bool endsWith(Text text, Text part) { return text.ends_with(part); }

constexpr Method kInstanceMethods[] = {
    {"length", "length"},
    {"toUpperCase", "upper"},
    {"toLowerCase", "lower"},
    {"concat", "concat"},
    {"replace", "replace"},
    {"replaceAll", "regexp_replace"},
    {"isEmpty", "", checking<isEmpty>},
    {"contains", "", checking<contains>},
    {"startsWith", "", checking<startsWith>},
    {"endsWith", "", checking<endsWith>},
    {"byteValue", "", resolveParse<TypeKind::TinyInt>},
    {"shortValue", "", resolveParse<TypeKind::SmallInt>},
    {"intValue", "", resolveParse<TypeKind::Int>},
    {"longValue", "", resolveParse<TypeKind::BigInt>},
    {"floatValue", "", resolveParse<TypeKind::Float>},
    {"doubleValue", "", resolveParse<TypeKind::Double>},
};

/// Binds the method on the call's arguments less the names, of which there are one or two before
/// the third.
BoundFunction bindMethod(const CallSite& call, std::span<const Method> methods,
                         const std::string& name, size_t names) {
  const size_t firstName = 2 - names;
  const auto outer = [=](size_t index) { return index < firstName ? index : index + names; };
  CallSite inner = {name, call.types,
                    [&](size_t index) { return constantArgument(call, outer(index)); },
                    call.session};
  inner.types.erase(inner.types.begin() + static_cast<int>(firstName), inner.types.begin() + 2);
  for (const Method& method : methods) {
    if (method.name == name)
      return (method.resolve != nullptr ? method.resolve
                                        : findFunction(method.builtIn)->resolve)(inner);
  }
  reject(kWrongArguments,
         "hqlc runs no Java, and '{}' is not among the methods that it stands in for", name);
}

struct Forwarding : Scratch {
  Datum call(const BoundFunction& method, const Datum* arguments) {
    if (!kernel) kernel = method.makeScalar();
    Datum result;
    kernel->entry(kernel.get(), arguments, &result, arena);
    return result;
  }

  std::unique_ptr<ScalarKernel> kernel;
  std::vector<Datum> gathered;
};

BoundFunction resolveStatic(const CallSite& call) {
  requireCount(call, 2, kAnyNumber);
  requirePrimitives(call);
  const BoundFunction method =
      bindMethod(call, kStaticMethods, constantText(call, 0) + "." + constantText(call, 1), 2);
  std::vector<Type> parameters = method.parameters;
  parameters.insert(parameters.begin(), 2, TypeKind::String);
  BoundFunction function = bindScalar<Forwarding>(
      parameters, TypeKind::String, [method](const Datum* arguments, Forwarding& state) {
        const Datum result = state.call(method, arguments + 2);
        if (result.isNull) return result;
        appendText(state.text, method.result, result);
        return state.textDatum();
      });
  function.deterministic = method.deterministic;
  return function;
}

BoundFunction resolveInstance(const CallSite& call) {
  requireCount(call, 2, kAnyNumber);
  requirePrimitives(call);
  const BoundFunction method = bindMethod(call, kInstanceMethods, constantText(call, 1), 1);
  std::vector<Type> parameters = method.parameters;
  parameters.insert(parameters.begin() + 1, TypeKind::String);
  return bindScalar<Forwarding>(
      parameters, method.result, [method](const Datum* arguments, Forwarding& state) {
        state.gathered.assign(arguments + 1, arguments + 1 + method.parameters.size());
        state.gathered[0] = arguments[0];
        return state.call(method, state.gathered.data());
      });
}

constexpr FunctionDef kFunctions[] = {
    scalar(resolveStatic, "reflect(class, method, a, ...)",
           "The result, as text, of a common static method of Math, String, Integer, Long, Double, "
           "UUID, URLEncoder, URLDecoder or DigestUtils.",
           {"reflect('java.net.URLDecoder', 'decode', 'a%20b', 'UTF-8')", "a b"}),
    scalar(resolveInstance, "reflect2(value, method, a, ...)",
           "The result of a common method of a Java string or number.",
           {"reflect2('hive', 'startsWith', 'hi')", "true"}),
};

}  // namespace

extern const FunctionTable kReflectFunctions = kFunctions;

}  // namespace hqlc::functions

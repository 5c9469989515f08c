#include <libdeflate.h>

#include "common/values/text.h"
#include "functions/coercion.h"
#include "functions/framework/arguments.h"
#include "functions/framework/definitions.h"
#include "functions/framework/signature.h"
#include "functions/scalar/libcrypto.h"

namespace hqlc::functions {
namespace {

using Text = std::string_view;

int64_t crcOfText(Text text) {
  return libdeflate_crc32(0, text.empty() ? "" : text.data(), text.size());
}
int64_t crcOfBinary(SqlBinary value) { return crcOfText(value.bytes); }

struct Digester : Scratch {
  Datum digestOf(Text bytes, Text algorithm) {
    if (!digest) digest.emplace(algorithm);
    digest->append(text, bytes);
    return textDatum();
  }

  std::optional<Digest> digest;
};

BoundFunction bindDigest(std::vector<Type> parameters, std::string algorithm) {
  return bindScalar<Digester>(std::move(parameters), TypeKind::String,
                              [algorithm](const Datum* arguments, Digester& state) {
                                return state.digestOf(arguments[0].bytes(), algorithm);
                              });
}

BoundFunction resolveMd5(const CallSite& call) {
  return bindDigest(matching<crcOfText, crcOfBinary>(call).parameters, "MD5");
}
BoundFunction resolveSha1(const CallSite& call) {
  return bindDigest(matching<crcOfText, crcOfBinary>(call).parameters, "SHA1");
}

BoundFunction resolveSha2(const CallSite& call) {
  requireCount(call, 2);
  if (!call.types[0].is(TypeKind::Binary)) requireText(call, 0);
  if (!isImplicitlyConvertible(call.types[1], TypeKind::Int)) rejectArgument(call, 1, "int");
  const Value length = constantAs(call, 1, TypeKind::Int);
  const int32_t bits = length.isNull()         ? -1
                       : length.integer() == 0 ? 256
                                               : length.datum().as<int32_t>();
  if (bits != 1 && bits != 224 && bits != 256 && bits != 384 && bits != 512)
    return bindConstant(call.types, Value(TypeKind::String));
  return bindDigest(call.types, "SHA" + std::to_string(bits));
}

/// Like the other masks, it hides a type that it does not handle behind NULL.
BoundFunction resolveMaskHash(const CallSite& call) {
  requireCount(call, 1);
  requirePrimitives(call);
  const Type& type = call.types[0];
  if (type.is(TypeKind::Char)) {
    // The padding is hashed too.
    return bindScalar<Digester>({type}, Type::fixedChar(255),
                                [type](const Datum* arguments, Digester& state) {
                                  return state.digestOf(toText({type, arguments[0]}), "SHA256");
                                });
  }
  if (type.isText()) return bindDigest({type}, "SHA256");
  return bindConstant({type},
                      Value(type.isInteger() || type.is(TypeKind::Date) ? type : TypeKind::String));
}

template <bool kEncrypt>
std::optional<SqlBinary> aes(Scratch& scratch, SqlBinary input, SqlBinary key) {
  if (!runAes(scratch.text, input.bytes, key.bytes, kEncrypt)) return std::nullopt;
  return SqlBinary{scratch.keptText()};
}

constexpr FunctionDef kFunctions[] = {
    scalar(matching<crcOfText, crcOfBinary>, "crc32(text | binary)", "The CRC-32 checksum.",
           {"crc32('123456789')", "3421780262"}),
    scalar(resolveMd5, "md5(text | binary)", "The MD5 digest, in hexadecimal.",
           {"md5('abc')", "900150983cd24fb0d6963f7d28e17f72"}),
    scalar(resolveSha1, "sha1(text | binary)", "The SHA-1 digest, in hexadecimal.",
           {"sha1('abc')", "a9993e364706816aba3e25717850c26c9cd0d89d"}),
    scalar(resolveSha2, "sha2(text | binary, bits)",
           "The SHA-2 digest of 224, 256, 384 or 512 bits; 0 means 256.",
           {"substr(sha2('abc', 224), 1, 16)", "23097d223405d822"}),
    scalar(converting<aes<true>>, "aes_encrypt(input, key)",
           "Encrypts with AES in ECB mode; NULL unless the key has 16, 24 or 32 bytes.",
           {"length(aes_encrypt('abc', '0123456789abcdef'))", "16"}),
    scalar(converting<aes<false>>, "aes_decrypt(binary, key)",
           "Undoes aes_encrypt; NULL if the key does not fit.",
           {"aes_decrypt(aes_encrypt('abc', '0123456789abcdef'), '0123456789abcdef')", "abc"}),
    scalar(resolveMaskHash, "mask_hash(text)", "The SHA-256 digest of text; NULL for other types.",
           {"substr(mask_hash('abc'), 1, 16)", "ba7816bf8f01cfea"}),
};

}  // namespace

extern const FunctionTable kCryptoFunctions = kFunctions;

}  // namespace hqlc::functions

#include "functions/scalar/libcrypto.h"

#include <dlfcn.h>
#include <openssl/evp.h>

#include "common/diagnostic.h"
#include "functions/scalar/encoding.h"

namespace hqlc::functions {
namespace {

void* findSymbol(const char* name) {
  static void* const kLibrary =
      dlopen("libcrypto.so." OPENSSL_MSTR(OPENSSL_SHLIB_VERSION), RTLD_LAZY);
  void* symbol = kLibrary == nullptr ? nullptr : dlsym(kLibrary, name);
  if (symbol == nullptr) fail("this function needs OpenSSL's libcrypto, which cannot be loaded");
  return symbol;
}

#define LIBCRYPTO(name)                                                                 \
  [] {                                                                                  \
    static const auto kFunction = reinterpret_cast<decltype(&name)>(findSymbol(#name)); \
    return kFunction;                                                                   \
  }()

const unsigned char* unsignedBytes(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

}  // namespace

Digest::Digest(std::string_view algorithm)
    : algorithm_(LIBCRYPTO(EVP_MD_fetch)(nullptr, std::string(algorithm).c_str(), nullptr),
                 LIBCRYPTO(EVP_MD_free)),
      context_(LIBCRYPTO(EVP_MD_CTX_new)(), LIBCRYPTO(EVP_MD_CTX_free)) {}

void Digest::append(std::string& out, std::string_view bytes) {
  auto* context = static_cast<EVP_MD_CTX*>(context_.get());
  unsigned char digest[EVP_MAX_MD_SIZE];
  unsigned size = 0;
  if (LIBCRYPTO(EVP_DigestInit_ex2)(context, static_cast<EVP_MD*>(algorithm_.get()), nullptr) !=
          1 ||
      LIBCRYPTO(EVP_DigestUpdate)(context, bytes.data(), bytes.size()) != 1 ||
      LIBCRYPTO(EVP_DigestFinal_ex)(context, digest, &size) != 1) {
    fail("OpenSSL refused to compute a digest");
  }
  appendHex(out, {reinterpret_cast<const char*>(digest), size}, kLowerHex);
}

bool runAes(std::string& out, std::string_view input, std::string_view key, bool encrypt) {
  const EVP_CIPHER* cipher = key.size() == 16   ? LIBCRYPTO(EVP_aes_128_ecb)()
                             : key.size() == 24 ? LIBCRYPTO(EVP_aes_192_ecb)()
                             : key.size() == 32 ? LIBCRYPTO(EVP_aes_256_ecb)()
                                                : nullptr;
  if (cipher == nullptr) return false;
  if (input.empty() && !encrypt) return true;
  const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> context(
      LIBCRYPTO(EVP_CIPHER_CTX_new)(), LIBCRYPTO(EVP_CIPHER_CTX_free));
  out.resize(input.size() + EVP_MAX_BLOCK_LENGTH);
  auto* target = reinterpret_cast<unsigned char*>(out.data());
  int body = 0;
  int tail = 0;
  const bool succeeded =
      LIBCRYPTO(EVP_CipherInit_ex)(context.get(), cipher, nullptr, unsignedBytes(key), nullptr,
                                   encrypt ? 1 : 0) == 1 &&
      LIBCRYPTO(EVP_CipherUpdate)(context.get(), target, &body, unsignedBytes(input),
                                  static_cast<int>(input.size())) == 1 &&
      LIBCRYPTO(EVP_CipherFinal_ex)(context.get(), target + body, &tail) == 1;
  out.resize(body + tail);
  return succeeded;
}

}  // namespace hqlc::functions

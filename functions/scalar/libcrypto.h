#pragma once

#include <memory>
#include <string>
#include <string_view>

// OpenSSL, which is loaded on first use because that takes over a millisecond.
namespace hqlc::functions {

/// For one thread.
class Digest {
 public:
  /// By OpenSSL's name, such as "SHA256".
  explicit Digest(std::string_view algorithm);
  /// In lower-case hexadecimal.
  void append(std::string& out, std::string_view bytes);

 private:
  std::shared_ptr<void> algorithm_;
  std::shared_ptr<void> context_;
};

/// AES in ECB mode with PKCS5 padding, which is Java's default. False if the key is not 16, 24 or
/// 32 bytes long or does not decrypt the input.
bool runAes(std::string& out, std::string_view input, std::string_view key, bool encrypt);

}  // namespace hqlc::functions

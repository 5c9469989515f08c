#include "server/rpc/passwords.h"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <unistd.h>

#include "common/diagnostic.h"
#include "common/strings.h"
#include "driver/script_file.h"

namespace hqlc::server {
namespace {

constexpr std::string_view kScheme = "pbkdf2-sha256";
/// What OWASP advises for this scheme.
constexpr int kRounds = 600'000;
constexpr int kMaxRounds = 100 * kRounds;
constexpr size_t kSaltBytes = 16;
constexpr size_t kHashBytes = 32;

std::string hex(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) text += fmt::format("{:02x}", static_cast<uint8_t>(byte));
  return text;
}

std::string hashOf(std::string_view password, std::string_view salt, int rounds) {
  std::string hash(kHashBytes, '\0');
  if (PKCS5_PBKDF2_HMAC(password.data(), static_cast<int>(password.size()),
                        reinterpret_cast<const uint8_t*>(salt.data()),
                        static_cast<int>(salt.size()), rounds, EVP_sha256(), kHashBytes,
                        reinterpret_cast<uint8_t*>(hash.data())) != 1) {
    fail("cannot hash a password");
  }
  return hex(hash);
}

}  // namespace

Passwords::Passwords(const std::string& path) {
  const std::string text = readTextFile(path);
  size_t number = 0;
  for (std::string_view line : split(text, '\n')) {
    if (++number == 1 && line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    line = trim(line);
    if (line.empty() || line.starts_with('#')) continue;
    const std::vector<std::string_view> fields = split(line, ':');
    const int64_t rounds = fields.size() == 5 ? toInteger(fields[2]).value_or(0) : 0;
    if (rounds < 1 || rounds > kMaxRounds || fields[1] != kScheme ||
        fields[4].size() != 2 * kHashBytes) {
      fail("{}:{}: this is not a line from `hqlc serve --hash-password USER`", path, number);
    }
    entries_[std::string(fields[0])] = {static_cast<int>(rounds), std::string(fields[3]),
                                        std::string(fields[4])};
  }
  if (entries_.empty()) fail("{} names no user", path);
}

bool Passwords::accepts(const std::string& user, std::string_view password) const {
  const auto found = entries_.find(user);
  const Entry& entry = (found != entries_.end() ? found : entries_.begin())->second;
  const std::string hash = hashOf(password, entry.salt, entry.rounds);
  return CRYPTO_memcmp(hash.data(), entry.hash.data(), hash.size()) == 0 && found != entries_.end();
}

std::string passwordEntry(std::string_view user, std::string_view password) {
  if (user.empty() || user.starts_with('#') ||
      user.find_first_of(": \t\r\n") != std::string_view::npos) {
    fail("a user's name cannot be empty, start with '#', or hold a colon or a space");
  }
  if (password.empty()) fail("the password is empty");
  const std::string salt = hex(randomBytes(kSaltBytes));
  return fmt::format("{}:{}:{}:{}:{}", user, kScheme, kRounds, salt,
                     hashOf(password, salt, kRounds));
}

std::string randomBytes(size_t count) {
  std::string bytes(count, '\0');
  if (getentropy(bytes.data(), count) != 0) fail("the system gives no random bytes");
  return bytes;
}

}  // namespace hqlc::server

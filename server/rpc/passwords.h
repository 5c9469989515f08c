#pragma once

#include <map>
#include <string>
#include <string_view>

namespace hqlc::server {

/// Users and the hashes of their passwords, a line each: `USER:pbkdf2-sha256:ROUNDS:SALT:HASH`.
class Passwords {
 public:
  /// Throws Error if the file is missing, has no entry or has a line that is not one.
  explicit Passwords(const std::string& path);

  /// Takes as long for an unknown user as for a wrong password.
  bool accepts(const std::string& user, std::string_view password) const;

 private:
  struct Entry {
    int rounds = 0;
    std::string salt;
    std::string hash;
  };

  std::map<std::string, Entry> entries_;
};

/// A line for that file, with a new salt.
std::string passwordEntry(std::string_view user, std::string_view password);

/// Fit for secrets.
std::string randomBytes(size_t count);

}  // namespace hqlc::server

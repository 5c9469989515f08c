#include "server/rpc/sasl.h"

#include <arpa/inet.h>

#include "common/diagnostic.h"
#include "common/strings.h"

namespace hqlc::server {
namespace {

enum class Status : uint8_t { Start = 1, Ok = 2, Bad = 3, Complete = 5 };

/// The first byte of every message in the strict binary protocol.
constexpr uint8_t kBinaryProtocol = 0x80;
constexpr Channel::Limits kHandshakeLimits{.bytes = 4096, .seconds = 10};

struct Message {
  Status status{};
  std::string payload;
};

Message receive(Channel& channel) {
  Message message;
  channel.readAll(reinterpret_cast<uint8_t*>(&message.status), 1);
  message.payload.resize(channel.readLength());
  channel.readAll(reinterpret_cast<uint8_t*>(message.payload.data()), message.payload.size());
  return message;
}

void send(Channel& channel, Status status, std::string_view payload) {
  const uint32_t length = htonl(payload.size());
  channel.write(reinterpret_cast<const uint8_t*>(&status), 1);
  channel.write(reinterpret_cast<const uint8_t*>(&length), sizeof length);
  channel.write(reinterpret_cast<const uint8_t*>(payload.data()), payload.size());
  channel.flush();
}

[[noreturn]] void refuse(Channel& channel, std::string_view reason) {
  send(channel, Status::Bad, reason);
  fail("{}", reason);
}

}  // namespace

std::string authenticate(Channel& channel, const Passwords* passwords) {
  channel.expectMessage(kHandshakeLimits);
  if (channel.peekByte() == kBinaryProtocol) {
    if (passwords != nullptr) fail("a password is needed, by SASL PLAIN");
    return "";
  }
  if (channel.peekByte() != static_cast<uint8_t>(Status::Start))
    fail("it speaks neither SASL nor Thrift's binary protocol");
  if (receive(channel).payload != "PLAIN") refuse(channel, "the only SASL mechanism here is PLAIN");

  const Message login = receive(channel);
  const std::vector<std::string_view> parts = split(login.payload, '\0');
  if ((login.status != Status::Ok && login.status != Status::Complete) || parts.size() != 3) {
    refuse(channel, "this is not a SASL PLAIN login");
  }
  std::string user(parts[1]);
  if (passwords != nullptr && !passwords->accepts(user, parts[2]))
    refuse(channel, "wrong user or password");
  send(channel, Status::Complete, "");
  channel.useFrames();
  return user;
}

}  // namespace hqlc::server

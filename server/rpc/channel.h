#pragma once

#include <thrift/protocol/TProtocol.h>
#include <thrift/transport/TSocket.h>
#include <thrift/transport/TVirtualTransport.h>

#include <memory>
#include <string>

namespace hqlc::server {

using Protocol = apache::thrift::protocol::TProtocol;

/// A buffered socket that bounds how large and how slow each message that it reads may be. Whatever
/// goes wrong throws TException, after which the connection is of no use.
class Channel : public apache::thrift::transport::TVirtualTransport<Channel> {
 public:
  struct Limits {
    uint32_t bytes = 0;
    int seconds = 0;
  };

  explicit Channel(std::shared_ptr<apache::thrift::transport::TSocket> socket);

  /// Starts the count for the next message.
  void expectMessage(Limits limits);
  /// From now on, as after SASL's handshake, bytes travel in frames that start with their length.
  void useFrames() { isFramed_ = true; }
  /// Also true if the other end has gone.
  bool waitForInput(int milliseconds) const;
  bool hasPeerLeft() const;

  uint8_t peekByte();
  /// Four bytes, highest first, outside any frame.
  uint32_t readLength();
  uint32_t read(uint8_t* target, uint32_t size);
  void write(const uint8_t* bytes, uint32_t size) {
    output_.append(reinterpret_cast<const char*>(bytes), size);
  }
  void flush() override;

 private:
  void fill();
  uint32_t readUnframed(uint8_t* target, uint32_t size);

  std::shared_ptr<apache::thrift::transport::TSocket> socket_;
  std::string input_;
  size_t inputAt_ = 0;
  std::string output_;
  bool isFramed_ = false;
  uint32_t leftInFrame_ = 0;
  uint32_t leftInMessage_ = 0;
  int64_t deadline_ = 0;
};

/// Thrift's strict binary protocol, which refuses a string of more than `maxBytes`.
std::unique_ptr<Protocol> binaryProtocol(std::shared_ptr<Channel> channel, uint32_t maxBytes);

/// What Thrift would print, it also throws.
void silenceThrift();

/// On a clock that never goes back.
int64_t nowInMilliseconds();

}  // namespace hqlc::server

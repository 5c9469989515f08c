#include "server/rpc/channel.h"

#include <arpa/inet.h>
#include <poll.h>
#include <thrift/protocol/TBinaryProtocol.h>

#include <algorithm>
#include <chrono>
#include <cstring>

namespace hqlc::server {
namespace {

using apache::thrift::transport::TSocket;
using apache::thrift::transport::TTransportException;

/// A whole TLS record, so that none is left decrypted where `poll` cannot see it.
constexpr size_t kReadBytes = size_t{16} << 10;
constexpr size_t kKeptOutputBytes = size_t{1} << 20;
/// Generated code makes room for a list before it reads it.
constexpr int32_t kMaxListSize = 100'000;
constexpr int kSendMilliseconds = 60'000;

bool pollFor(TSocket& socket, short events, int milliseconds) {
  pollfd request{.fd = socket.getSocketFD(), .events = events};
  return poll(&request, 1, milliseconds) > 0;
}

}  // namespace

Channel::Channel(std::shared_ptr<TSocket> socket) : socket_(std::move(socket)) {
  socket_->setNoDelay(true);
  socket_->setSendTimeout(kSendMilliseconds);
}

void Channel::expectMessage(Limits limits) {
  leftInMessage_ = limits.bytes;
  deadline_ = nowInMilliseconds() + int64_t{1000} * limits.seconds;
}

bool Channel::waitForInput(int milliseconds) const {
  return inputAt_ < input_.size() || pollFor(*socket_, POLLIN, milliseconds);
}

bool Channel::hasPeerLeft() const { return pollFor(*socket_, POLLRDHUP, 0); }

void Channel::fill() {
  if (inputAt_ < input_.size()) return;
  const int64_t timeLeft = deadline_ - nowInMilliseconds();
  if (timeLeft <= 0) throw TTransportException("a message took too long");
  socket_->setRecvTimeout(static_cast<int>(timeLeft));
  input_.resize(kReadBytes);
  input_.resize(socket_->read(reinterpret_cast<uint8_t*>(input_.data()), kReadBytes));
  inputAt_ = 0;
  if (input_.empty())
    throw TTransportException(TTransportException::END_OF_FILE, "the connection was closed");
}

uint8_t Channel::peekByte() {
  fill();
  return input_[inputAt_];
}

uint32_t Channel::readUnframed(uint8_t* target, uint32_t size) {
  if (size > leftInMessage_) throw TTransportException("a message is too large");
  fill();
  size = std::min<size_t>(size, input_.size() - inputAt_);
  std::memcpy(target, input_.data() + inputAt_, size);
  inputAt_ += size;
  leftInMessage_ -= size;
  return size;
}

uint32_t Channel::readLength() {
  uint32_t length = 0;
  auto* bytes = reinterpret_cast<uint8_t*>(&length);
  for (uint32_t have = 0; have < sizeof length;)
    have += readUnframed(bytes + have, sizeof length - have);
  length = ntohl(length);
  if (length > leftInMessage_) throw TTransportException("a message is too large");
  return length;
}

uint32_t Channel::read(uint8_t* target, uint32_t size) {
  if (!isFramed_) return readUnframed(target, size);
  while (leftInFrame_ == 0) leftInFrame_ = readLength();
  size = readUnframed(target, std::min(size, leftInFrame_));
  leftInFrame_ -= size;
  return size;
}

void Channel::flush() {
  if (isFramed_) {
    const uint32_t length = htonl(output_.size());
    output_.insert(0, reinterpret_cast<const char*>(&length), sizeof length);
  }
  socket_->write(reinterpret_cast<const uint8_t*>(output_.data()), output_.size());
  socket_->flush();
  output_.clear();
  if (output_.capacity() > kKeptOutputBytes) output_.shrink_to_fit();
}

std::unique_ptr<Protocol> binaryProtocol(std::shared_ptr<Channel> channel, uint32_t maxBytes) {
  return std::make_unique<apache::thrift::protocol::TBinaryProtocolT<Channel>>(
      std::move(channel), static_cast<int32_t>(maxBytes), kMaxListSize, true, true);
}

void silenceThrift() {
  apache::thrift::GlobalOutput.setOutputFunction([](const char*) {});
}

int64_t nowInMilliseconds() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

}  // namespace hqlc::server

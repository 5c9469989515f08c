#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>

namespace hqlc::server {

class Channel;
class Service;

struct ListenOptions {
  std::string host = "127.0.0.1";
  /// 0 takes any that is free.
  int port = 0;
  /// PEM files. Without them there is no TLS.
  std::string certificate;
  std::string privateKey;
  /// Without one, clients are who they say they are.
  std::string passwordFile;
  size_t maxConnections = 256;
  int64_t idleSeconds = 3600;
  /// Told "HOST:PORT" once clients can connect.
  std::function<void(const std::string& address)> listening;
  /// Told why a connection was dropped. Called from any thread.
  std::function<void(const std::string& message)> log;
};

/// The other end of a connection.
struct Peer {
  /// Empty if it did not log in.
  std::string user;
  const Channel& channel;
  /// Set once the server has been told to stop.
  const std::atomic<bool>& isDraining;
};

using ServiceFactory = std::function<std::unique_ptr<Service>(const Peer& peer)>;

/// Gives each connection a thread and a service, until SIGTERM or SIGINT; then lets the work in
/// progress end. Throws Error, before it binds, if other machines could connect with no TLS or no
/// password.
void serveConnections(const ListenOptions& options, const ServiceFactory& makeService);

}  // namespace hqlc::server

#include "cli/cancel_on_signal.h"

#include <atomic>
#include <csignal>

namespace hqlc::cli {
namespace {

std::atomic<Connection*> interruptible = nullptr;

}  // namespace

CancelOnSignal::CancelOnSignal(Connection& connection, Mode mode) {
  interruptible = &connection;
  struct sigaction action{};
  action.sa_handler = [](int) {
    if (Connection* running = interruptible) running->cancel();
  };
  action.sa_flags = mode == Mode::Script ? SA_RESETHAND | SA_RESTART : SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  if (mode == Mode::Script) sigaction(SIGTERM, &action, nullptr);
}

CancelOnSignal::~CancelOnSignal() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
  interruptible = nullptr;
}

}  // namespace hqlc::cli

#include "driver/testing/worker_processes.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <map>
#include <optional>
#include <vector>

#include "runtime/warehouse/paths.h"

namespace hqlc::testing {
namespace {

using Task = std::function<std::string(size_t)>;
using Clock = std::chrono::steady_clock;

constexpr int kPollMilliseconds = 200;

bool sendBytes(int socket, const void* bytes, size_t size) {
  return send(socket, bytes, size, MSG_NOSIGNAL) == static_cast<ssize_t>(size);
}

bool receiveBytes(int socket, void* bytes, size_t size) {
  return size == 0 || recv(socket, bytes, size, MSG_WAITALL) == static_cast<ssize_t>(size);
}

/// Answers each index with the size and the bytes of the task's text.
[[noreturn]] void serve(int socket, const Task& task) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The programs that scripts start must neither wait for a terminal nor write into the report.
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  for (size_t index = 0; receiveBytes(socket, &index, sizeof index);) {
    std::string text;
    try {
      text = task(index);
    } catch (const std::exception& error) {
      text = fmt::format("error: {}\n", error.what());
    }
    const size_t size = text.size();
    if (!sendBytes(socket, &size, sizeof size) || !sendBytes(socket, text.data(), size)) break;
  }
  _exit(0);
}

/// A process is started when there is a task for it, and again after it has died.
class Worker {
 public:
  Worker() = default;
  ~Worker() { stop(); }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  std::optional<size_t> index() const { return index_; }
  int busySocket() const { return index_ ? socket_.get() : -1; }
  double seconds() const { return std::chrono::duration<double>(Clock::now() - began_).count(); }

  void begin(size_t index, const Task& task) {
    if (process_ == 0) start(task);
    index_ = index;
    began_ = Clock::now();
    sendBytes(socket_.get(), &index, sizeof index);  // If it has died, `finish` finds that out.
  }

  /// For when its socket is readable.
  TaskOutcome finish() {
    index_.reset();
    size_t size = 0;
    if (receiveBytes(socket_.get(), &size, sizeof size)) {
      std::string text(size, '\0');
      if (receiveBytes(socket_.get(), text.data(), size)) return {std::move(text), seconds()};
    }
    const int status = stop();
    return {fmt::format("error: the test's process ended: {}\n",
                        WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited"),
            seconds()};
  }

  TaskOutcome timeOut(int64_t limit) {
    index_.reset();
    stop();
    return {fmt::format("error: the test took more than {} s; --timeout allows more\n", limit),
            seconds()};
  }

 private:
  void start(const Task& task) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
      failOnFile("make", "a socket");
    socket_ = Descriptor(ends[0]);
    const Descriptor other(ends[1]);
    const pid_t child = fork();
    if (child < 0) failOnFile("start", "a process");
    if (child == 0) serve(other.get(), task);
    process_ = child;
  }

  /// Gives the status that it ended with.
  int stop() {
    int status = 0;
    if (process_ == 0) return status;
    kill(process_, SIGKILL);
    while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
    }
    process_ = 0;
    return status;
  }

  pid_t process_ = 0;
  Descriptor socket_;
  std::optional<size_t> index_;
  Clock::time_point began_;
};

}  // namespace

void runInProcesses(size_t count, WorkerOptions options, const Task& task,
                    const std::function<void(size_t, TaskOutcome)>& deliver) {
  std::vector<Worker> workers(std::min(options.processes, count));
  std::vector<pollfd> sockets(workers.size());
  std::map<size_t, TaskOutcome> waiting;
  for (size_t begun = 0, delivered = 0; delivered < count;) {
    for (size_t i = 0; i < workers.size(); ++i) {
      if (!workers[i].index() && begun < count) workers[i].begin(begun++, task);
      sockets[i] = {.fd = workers[i].busySocket(), .events = POLLIN};
    }
    poll(sockets.data(), sockets.size(), kPollMilliseconds);
    for (size_t i = 0; i < workers.size(); ++i) {
      const std::optional<size_t> index = workers[i].index();
      if (!index) continue;
      if (sockets[i].revents != 0) {
        waiting[*index] = workers[i].finish();
      } else if (workers[i].seconds() > static_cast<double>(options.timeoutSeconds)) {
        waiting[*index] = workers[i].timeOut(options.timeoutSeconds);
      }
    }
    for (; waiting.contains(delivered); ++delivered)
      deliver(delivered, std::move(waiting.extract(delivered).mapped()));
  }
}

}  // namespace hqlc::testing

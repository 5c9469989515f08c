#include "cli/shell/module/history.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

namespace hqlc::cli {
namespace {

constexpr int kMaxEntries = 2000;

}  // namespace

StatementHistory::StatementHistory(std::string path) : path_(std::move(path)), entries_(load()) {}

StatementHistory::Entries StatementHistory::load() const {
  Entries entries(history_init(), history_end);
  HistEvent event;
  history(entries.get(), &event, H_SETSIZE, kMaxEntries);
  history(entries.get(), &event, H_SETUNIQUE, 1);
  history(entries.get(), &event, H_LOAD, path_.c_str());
  return entries;
}

const char* StatementHistory::find(const std::string& part, size_t skip) const {
  HistEvent event;
  for (int move = H_FIRST; history(entries_.get(), &event, move) == 0; move = H_NEXT) {
    if (strcasestr(event.str, part.c_str()) != nullptr && skip-- == 0) return event.str;
  }
  return nullptr;
}

void StatementHistory::add(const std::string& text) {
  HistEvent event;
  history(entries_.get(), &event, H_ENTER, text.c_str());

  const int descriptor = open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (descriptor < 0) return;
  // The file is read again under a lock, so that what other shells added is kept.
  flock(descriptor, LOCK_EX);
  const Entries stored = load();
  history(stored.get(), &event, H_ENTER, text.c_str());
  std::FILE* file = fdopen(descriptor, "w");
  if (ftruncate(descriptor, 0) == 0) history(stored.get(), &event, H_SAVE_FP, file);
  std::fclose(file);
}

}  // namespace hqlc::cli

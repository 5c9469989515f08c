#pragma once

#include <functional>
#include <memory>

namespace hqlc::cli {

/// Shows how far a statement is, on standard error, once it has been quiet for half a second. Does
/// nothing unless that is a terminal.
class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar();

  void start();
  void stop();
  /// Takes the bar off the screen while `print` runs. Safe from any thread.
  void hideDuring(const std::function<void()>& print);

 private:
  class Painter;
  std::unique_ptr<Painter> painter_;
};

}  // namespace hqlc::cli

#pragma once

#include "engine/base/numbers.h"
#include "engine/base/stopwatch.h"
#include "engine/train/run.h"

namespace kiln::cli {

/// Progress on standard error: one line that is redrawn on a terminal, and otherwise a new line now and then.
class ProgressBar {
 public:
  explicit ProgressBar(int iterations);

  void begin(const TaskInfo& task);
  void update(const RunSummary& summary, double loss);
  void announce(const RunEvent& event) const;
  void finish(const RunSummary& summary, double loss);

 private:
  void draw(const RunSummary& summary, double loss);

  int iterations_;
  bool terminal_;
  std::string scoreName_;
  Stopwatch sinceDrawn_;
};

}  // namespace kiln::cli

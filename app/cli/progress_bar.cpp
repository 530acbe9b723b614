#include "app/cli/progress_bar.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "app/cli/messages.h"
#include "engine/commands/train.h"

namespace kiln::cli {

ProgressBar::ProgressBar(int iterations) : iterations_(iterations), terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::begin(const TaskInfo& task) {
  scoreName_ = task.scoreName;
  for (const std::string& note : task.notes) say("note: {}\n", note);
}

void ProgressBar::update(const RunSummary& summary, double loss) {
  if (sinceDrawn_.seconds() > (terminal_ ? 0.1 : 5)) draw(summary, loss);
}

void ProgressBar::announce(const RunEvent& event) const {
  say("{}iteration {}: {}\n", terminal_ ? "\r\033[K" : "", event.iteration, event.text);
}

void ProgressBar::finish(const RunSummary& summary, double loss) {
  draw(summary, loss);
  if (terminal_) say("\n");
}

void ProgressBar::draw(const RunSummary& summary, double loss) {
  sinceDrawn_.restart();
  if (summary.iterations == 0) return;
  std::string line = commands::progressLine(summary, iterations_, loss, scoreName_);
  // A line that wraps could not be redrawn.
  if (winsize size{}; terminal_ && ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1)
    line = line.substr(0, size.ws_col - 1);
  say("{}{}{}", terminal_ ? "\r" : "", line, terminal_ ? "\033[K" : "\n");
}

}  // namespace kiln::cli

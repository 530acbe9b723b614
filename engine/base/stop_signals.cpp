#include "engine/base/stop_signals.h"

#include <atomic>
#include <csignal>

namespace kiln {
namespace {

std::atomic<bool> asked = false;

void askToStop(int /*signal*/) { asked = true; }

void askToStopOnce(int signal) {
  asked = true;
  std::signal(signal, SIG_DFL);
}

}  // namespace

void catchStopSignals() {
  std::signal(SIGINT, askToStopOnce);
  std::signal(SIGTERM, askToStopOnce);
  // These come in bursts: the shell passes a hang-up on, and every write to the pipe signals anew.
  std::signal(SIGPIPE, askToStop);
  if (std::signal(SIGHUP, askToStop) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

bool stopAsked() { return asked; }

}  // namespace kiln

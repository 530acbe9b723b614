#include "app/cli/stop_signals.h"

#include <atomic>
#include <csignal>

namespace kiln::cli {
namespace {

std::atomic<bool> asked = false;

void ask(int signal) {
  asked = true;
  std::signal(signal, SIG_DFL);
}

}  // namespace

void catchStopSignals() {
  std::signal(SIGINT, ask);
  std::signal(SIGTERM, ask);
}

bool stopAsked() { return asked; }

}  // namespace kiln::cli

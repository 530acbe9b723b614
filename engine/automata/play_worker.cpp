#include "engine/automata/play_worker.h"

#include <utility>

#include "engine/base/stopwatch.h"

namespace kiln::automata {

PlayWorker::PlayWorker(std::function<Device()> open)
    : thread_([this, open = std::move(open)](const std::stop_token& stop) {
        Playground playground(open(), std::max(1, availableCores() - 1));  // One core is left to the window.
        work(stop, playground);
      }) {}

void PlayWorker::send(Command command) {
  const std::scoped_lock lock(mutex_);
  commands_.push_back(std::move(command));
  wake_.notify_one();
}

void PlayWorker::setSpeed(double speed) {
  send([this, speed](Playground& /*playground*/) { speed_ = speed; });
}

PlayWorker::News PlayWorker::poll() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(news_, {});
}

void PlayWorker::work(const std::stop_token& stop, Playground& playground) {
  constexpr double frameSeconds = 1.0 / 60;
  Stopwatch sinceStep;
  Stopwatch sinceShown;
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    const double wait = speed_ > 0 ? 1 / speed_ - sinceStep.seconds() : 3600;
    if (wait > 0)
      wake_.wait_for(lock, stop, std::chrono::duration<double>(wait), [this] { return !commands_.empty(); });
    std::vector<Command> commands = std::exchange(commands_, {});
    lock.unlock();

    commands.emplace_back([&](Playground& ground) {
      if (speed_ == 0 || !ground.world().rule || sinceStep.seconds() < 1 / speed_) return;
      sinceStep.restart();
      ground.advance();
    });
    std::string error;
    for (const Command& command : commands) {
      try {
        command(playground);
      } catch (const std::exception& thrown) {
        error = thrown.what();
      }
    }
    // Copying the world is skipped when the next step comes before the next frame.
    const bool show = playground.world().rule && (speed_ * frameSeconds < 1 || sinceShown.seconds() > frameSeconds);
    auto world = show ? std::make_shared<const World>(playground.world()) : nullptr;
    if (show) sinceShown.restart();
    lock.lock();
    if (show) news_.world = std::move(world);
    if (!error.empty()) news_.error = error;
  }
}

}  // namespace kiln::automata

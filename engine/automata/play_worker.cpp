#include "engine/automata/play_worker.h"

#include <utility>

#include "engine/base/stopwatch.h"

namespace kiln::automata {

PlayWorker::PlayWorker(std::function<Device()> open)
    : thread_([this, open = std::move(open)](const std::stop_token& stop) {
        Device device = open();
        Playground playground(device, std::max(1, availableCores() - 1));  // One core is left to the window.
        work(stop, playground);
      }) {}

void PlayWorker::send(Command command) {
  enqueue([this, command = std::move(command)](Playground& playground) {
    trial_.reset();
    command(playground);
  });
}

void PlayWorker::startTrial(Trial trial, std::shared_ptr<const Goal> goal) {
  send([this, trial, goal = std::move(goal)](Playground& playground) { trial_.emplace(trial, goal, playground); });
}

void PlayWorker::enqueue(Command command) {
  const std::scoped_lock lock(mutex_);
  commands_.push_back(std::move(command));
  wake_.notify_one();
}

void PlayWorker::setSpeed(double speed) {
  enqueue([this, speed](Playground& /*playground*/) { speed_ = speed; });
}

PlayWorker::News PlayWorker::poll() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(news_, {});
}

double PlayWorker::secondsBetweenSteps(const World& world) const {
  constexpr double trialSeconds = 5;
  constexpr double restSeconds = 1.5;
  if (trial_) return trialSeconds / trial_->steps();
  if (speed_ == 0 || !world.rule) return 3600;
  return world.setup.loopAt > 0 && world.step >= world.setup.loopAt ? restSeconds : 1 / speed_;
}

void PlayWorker::takeStep(Playground& playground) {
  const World& world = playground.world();
  if (trial_) {
    if (trial_->advance()) return;
    const std::scoped_lock lock(mutex_);
    news_.trial = std::make_shared<const TrialResult>(trial_->result());
    trial_.reset();
    speed_ = 0;
  } else if (speed_ > 0 && world.rule) {
    if (world.setup.loopAt > 0 && world.step >= world.setup.loopAt)
      playground.restart(world.rule, PlaySetup(world.setup));
    else
      playground.advance();
  }
}

void PlayWorker::work(const std::stop_token& stop, Playground& playground) {
  constexpr double frameSeconds = 1.0 / 60;
  Stopwatch sinceStep;
  Stopwatch sinceShown;
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    const double wait = secondsBetweenSteps(playground.world()) - sinceStep.seconds();
    if (wait > 0)
      wake_.wait_for(lock, stop, std::chrono::duration<double>(wait), [this] { return !commands_.empty(); });
    std::vector<Command> commands = std::exchange(commands_, {});
    lock.unlock();

    commands.emplace_back([&](Playground& ground) {
      if (sinceStep.seconds() < secondsBetweenSteps(ground.world())) return;
      sinceStep.restart();
      takeStep(ground);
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
    const bool show = playground.world().rule &&
                      (secondsBetweenSteps(playground.world()) > frameSeconds || sinceShown.seconds() > frameSeconds);
    auto world = show ? std::make_shared<const World>(playground.world()) : nullptr;
    if (show) sinceShown.restart();
    lock.lock();
    if (show) news_.world = std::move(world);
    if (!error.empty()) news_.error = error;
  }
}

}  // namespace kiln::automata

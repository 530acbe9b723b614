#include "engine/train/worker.h"

#include <algorithm>
#include <utility>

#include "engine/base/stopwatch.h"
#include "engine/train/run_folder.h"

namespace kiln {

Worker::Worker(Opener open, bool paused) : paused_(paused), thread_([this, open = std::move(open)] { work(open); }) {}

Worker::~Worker() { quit(); }

void Worker::send(Command command) {
  const std::scoped_lock lock(mutex_);
  commands_.push_back(std::move(command));
  wake_.notify_one();
}

void Worker::pause() {
  send([this] {
    if (!std::exchange(paused_, true)) run_->save();
    stepsAllowed_ = 0;
  });
}

void Worker::resume() {
  send([this] { paused_ = false; });
}

void Worker::step() {
  send([this] { stepsAllowed_ = std::exchange(paused_, true) ? stepsAllowed_ + 1 : 1; });
}

void Worker::interrupt() {
  send([this] { run_->interrupt(); });
}

void Worker::quit() {
  interrupt();
  send([this] { quitting_ = true; });
}

void Worker::reconfigure(Reconfiguration change) {
  send([this, change = std::move(change)] { run_->reconfigure(change); });
}

void Worker::show(ModelChoice choice, int keptIteration) {
  send([this, choice, keptIteration] {
    chosen_.reset();
    if (choice == ModelChoice::Latest)
      run_->show(choice);
    else
      chosen_ = {choice, keptIteration};
    probedVersion_ = -1;
    probeInterval_ = 0;
  });
}

void Worker::watch(std::set<std::string> probes) {
  send([this, probes = std::move(probes)] {
    if (std::exchange(watched_, probes) == probes) return;
    probedVersion_ = -1;
    probeInterval_ = 0;
  });
}

Worker::News Worker::poll() {
  const std::scoped_lock lock(mutex_);
  return {std::exchange(news_.started, {}),
          std::exchange(news_.log, {}),
          std::exchange(news_.snapshot, {}),
          news_.summary,
          std::exchange(news_.folder, {}),
          news_.paused,
          news_.exited,
          news_.failure};
}

void Worker::work(const Opener& open) {
  std::exception_ptr failure;
  try {
    run_ = open();
    {
      const std::scoped_lock lock(mutex_);
      news_.started = {run_->task().info(), run_->columns()};
    }
    drive();
  } catch (const std::exception&) {
    failure = std::current_exception();
    if (run_) run_->interrupt();
    if (run_) publish();
  }
  run_.reset();
  const std::scoped_lock lock(mutex_);
  news_.failure = std::move(failure);
  news_.exited = true;
  exited_.set_value();
}

void Worker::drive() {
  std::optional<double> wait = 0;
  while (true) {
    const auto mayAdvance = [&] { return wait && (!paused_ || stepsAllowed_ > 0); };
    publish();
    runCommands(mayAdvance() ? wait : std::nullopt);
    if (quitting_) break;
    if (mayAdvance()) {
      stepsAllowed_ = std::max(0, stepsAllowed_ - 1);
      wait = run_->advance();
    }
    refreshProbes(mayAdvance() && wait == 0.0);
  }
  publish();
}

/// Waits up to `patience` seconds for a first command, or without it for as long as it takes.
void Worker::runCommands(std::optional<double> patience) {
  std::unique_lock lock(mutex_);
  const auto ready = [this] { return !commands_.empty(); };
  if (!patience)
    wake_.wait(lock, ready);
  else if (*patience > 0)
    wake_.wait_for(lock, std::chrono::duration<double>(*patience), ready);
  while (ready()) {
    const Command command = std::move(commands_.front());
    commands_.pop_front();
    lock.unlock();
    command();
    lock.lock();
  }
}

bool Worker::holdChosenModel() {
  if (!chosen_) return probedVersion_ != run_->modelVersion();
  const bool best = chosen_->choice == ModelChoice::Best;
  if (probedVersion_ >= 0 && (!best || probedIteration_ == run_->summary().bestIteration)) return false;
  if (best)
    run_->show(ModelChoice::Best);
  else
    run_->showKept(chosen_->iteration);
  return true;
}

void Worker::refreshProbes(bool busy) {
  if (watched_.empty() || (busy && sinceProbes_.seconds() < probeInterval_)) return;
  if (run_->summary().status == RunStatus::Failed) return;  // The device may be gone.
  const Stopwatch cost;
  if (!holdChosenModel()) return;
  auto snapshot = std::make_shared<Snapshot>();
  snapshot->name = run_->shownModel();
  snapshot->model = std::make_shared<const TensorFile>(run_->task().model());
  if (const Path folder = run_->folder(); !folder.empty()) snapshot->kept = RunFolder(folder).keptIterations();
  for (const std::string& name : watched_) snapshot->probes[name] = run_->task().probe(name, snapshot->name.iteration);
  // The first time includes compiling, which says nothing about the next.
  constexpr double shortestInterval = 0.2;
  probeInterval_ = std::max(shortestInterval, probedVersion_ < 0 ? 0 : 14 * cost.seconds());
  probedVersion_ = run_->modelVersion();
  probedIteration_ = snapshot->name.iteration;
  sinceProbes_.restart();
  const std::scoped_lock lock(mutex_);
  news_.snapshot = std::move(snapshot);
}

void Worker::publish() {
  RunLog fresh = run_->takeLog();
  const bool locate = paused_ || run_->summary().status != RunStatus::Running || sinceLocated_.seconds() > 0.25;
  if (locate) sinceLocated_.restart();
  const Path folder = locate ? run_->folder() : Path();
  const std::scoped_lock lock(mutex_);
  if (locate) news_.folder = folder;
  RunLog& log = news_.log;
  if (fresh.restarted) log = {.restarted = true, .rows = {}, .events = {}};
  std::ranges::move(fresh.rows, std::back_inserter(log.rows));
  std::ranges::move(fresh.events, std::back_inserter(log.events));
  news_.summary = run_->summary();
  news_.paused = paused_;
}

}  // namespace kiln

#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <future>
#include <mutex>
#include <set>
#include <thread>

#include "engine/base/numbers.h"
#include "engine/base/stopwatch.h"
#include "engine/train/run.h"

namespace kiln {

/// One of a run's models, and the probes that were taken of it. Each kind of probe has a static `name`.
struct Snapshot {
  ModelName name;
  std::shared_ptr<const TensorFile> model;
  std::vector<int> kept{};  ///< The iterations whose models can be shown in its place.
  std::map<std::string, std::shared_ptr<const Probe>, std::less<>> probes;

  template <class Kind>
  [[nodiscard]] std::shared_ptr<const Kind> find() const {
    const auto found = probes.find(Kind::name);
    return found == probes.end() ? nullptr : std::dynamic_pointer_cast<const Kind>(found->second);
  }
};

/// Drives a Run on a thread of its own, which also owns the device and every tensor.
/// Commands go in and take effect between steps; `poll` takes the news out. Neither waits for a step.
class Worker {
 public:
  struct Started {
    TaskInfo task;
    std::vector<std::string> columns;
  };

  struct News {
    std::optional<Started> started;            ///< Once.
    RunLog log;                                ///< Every row and event, exactly once.
    std::shared_ptr<const Snapshot> snapshot;  ///< The newest, if there is a new one.
    RunSummary summary;
    Path folder;  ///< Where the run's folder is now, if that has been looked up since the last news.
    bool paused = false;
    bool exited = false;         ///< The thread has ended, so destroying the worker will not wait.
    std::exception_ptr failure;  ///< Why the run could not start or go on.
  };

  using Opener = std::function<std::unique_ptr<Run>()>;

  /// The opener runs on the worker's thread.
  explicit Worker(Opener open, bool paused = false);
  /// Interrupts the run, and waits for its checkpoint.
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  void pause();
  void resume();
  /// Pauses after one more iteration.
  void step();
  /// Ends the run. The worker stays to serve probes.
  void interrupt();
  /// Ends the run and the thread.
  void quit();
  void reconfigure(Reconfiguration change);
  /// Which model the probes are of, from now on. Until then it is the latest, and the best once the run has ended.
  /// A choice of the latest model lapses when the run ends.
  void show(ModelChoice choice, int keptIteration = 0);
  /// The probes to keep fresh. They take at most a tenth of the time while the run is busy.
  void watch(std::set<std::string> probes);

  News poll();
  /// Becomes ready when the run has written its last file. Any thread may wait for it.
  [[nodiscard]] std::shared_future<void> exit() const { return exit_; }

 private:
  using Command = std::function<void()>;

  void send(Command command);
  void work(const Opener& open);
  void drive();
  void runCommands(std::optional<double> patience);
  /// Returns whether the task holds a model that has not been probed.
  bool holdChosenModel();
  void refreshProbes(bool busy);
  void publish();

  std::mutex mutex_;  // Guards the two channels.
  std::condition_variable wake_;
  std::deque<Command> commands_;
  News news_;

  std::promise<void> exited_;
  std::shared_future<void> exit_ = exited_.get_future();

  // Only the worker's thread touches these.
  std::unique_ptr<Run> run_;
  bool paused_;
  int stepsAllowed_ = 0;
  bool quitting_ = false;
  std::set<std::string> watched_;
  std::optional<ModelName> chosen_;  // Other than the latest, which training returns to by itself.
  int probedIteration_ = 0;
  int64_t probedVersion_ = -1;
  double probeInterval_ = 0;
  Stopwatch sinceProbes_;
  Stopwatch sinceLocated_;

  std::jthread thread_;
};

}  // namespace kiln

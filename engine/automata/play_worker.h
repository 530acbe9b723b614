#pragma once

#include <condition_variable>
#include <mutex>

#include "engine/automata/trials.h"

namespace kiln::automata {

/// Runs a Playground on a thread of its own. Commands take effect between steps, and nothing waits for one.
class PlayWorker {
 public:
  using Command = std::function<void(Playground&)>;

  struct News {
    std::shared_ptr<const World> world;        ///< The newest, if there is a new one.
    std::string error;                         ///< What a command threw.
    std::shared_ptr<const TrialResult> trial;  ///< Once, when a trial has ended.
  };

  /// The device is opened on the worker's thread.
  explicit PlayWorker(std::function<Device()> open);

  /// It ends a trial that is under way.
  void send(Command command);
  /// Plays it in a few seconds, whatever the speed, and then pauses.
  void startTrial(Trial trial, std::shared_ptr<const Goal> goal);
  /// Steps a second: 0 to pause, and infinity for as many as possible.
  void setSpeed(double speed);
  News poll();

 private:
  void enqueue(Command command);
  void work(const std::stop_token& stop, Playground& playground);
  [[nodiscard]] double secondsBetweenSteps(const World& world) const;
  void takeStep(Playground& playground);

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::vector<Command> commands_;
  News news_;
  // Only the worker's thread touches these.
  double speed_ = 0;
  std::optional<TrialRun> trial_;
  std::jthread thread_;
};

}  // namespace kiln::automata

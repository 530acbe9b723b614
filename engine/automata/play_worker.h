#pragma once

#include <condition_variable>
#include <mutex>

#include "engine/automata/playground.h"

namespace kiln::automata {

/// Runs a Playground on a thread of its own. Commands take effect between steps, and nothing waits for one.
class PlayWorker {
 public:
  using Command = std::function<void(Playground&)>;

  struct News {
    std::shared_ptr<const World> world;  ///< The newest, if there is a new one.
    std::string error;                   ///< What a command threw.
  };

  /// The device is opened on the worker's thread.
  explicit PlayWorker(std::function<Device()> open);

  void send(Command command);
  /// Steps a second: 0 to pause, and infinity for as many as possible.
  void setSpeed(double speed);
  News poll();

 private:
  void work(const std::stop_token& stop, Playground& playground);

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::vector<Command> commands_;
  News news_;
  double speed_ = 0;  // Only the worker's thread touches it.
  std::jthread thread_;
};

}  // namespace kiln::automata

#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "app/c_api/values.h"

namespace kiln::c_api {

struct Message {
  std::string kind;
  Values values;
};

/// Work on a thread of its own, and the messages that it leaves for one reader. The caller's thread stays free to take
/// signals, and keeps its floating-point modes.
class Job {
 public:
  /// What the work returns or throws becomes the last message.
  explicit Job(std::function<Values(Job&)> work);
  ~Job() { stop(); }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  // For the work.

  void send(Message message);
  /// Also waits until the reader has dealt with it and comes for another, or stops the job.
  void sendAndWait(Message message);
  [[nodiscard]] std::stop_token stopToken() const { return stop_.get_token(); }

  // For the reader.

  std::optional<Message> next(double seconds);
  /// Waits for the work to end.
  void stop();

 private:
  void perform(const std::function<Values(Job&)>& work);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Message> messages_;
  std::optional<Message> last_;  // Apart from the others, so that leaving it needs no memory.
  bool ended_ = false;
  bool awaitsReader_ = false;
  std::stop_source stop_;
  std::jthread thread_;
};

}  // namespace kiln::c_api

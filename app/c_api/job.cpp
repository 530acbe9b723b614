#include "app/c_api/job.h"

#include <utility>

#include "engine/base/error.h"

namespace kiln::c_api {

Job::Job(std::function<Values(Job&)> work) : thread_([this, work = std::move(work)] { perform(work); }) {}

void Job::perform(const std::function<Values(Job&)>& work) {
  Message last;
  try {
    last = {"done", work(*this)};
  } catch (const InputError& error) {
    last = {"refused", {{"text", error.what()}}};
  } catch (const std::exception& error) {
    last = {"failed", {{"text", messageOf(error)}}};
  }
  const std::scoped_lock lock(mutex_);
  last_ = std::move(last);
  ended_ = true;
  changed_.notify_all();
}

void Job::send(Message message) {
  const std::scoped_lock lock(mutex_);
  messages_.push_back(std::move(message));
  changed_.notify_all();
}

void Job::sendAndWait(Message message) {
  std::unique_lock lock(mutex_);
  messages_.push_back(std::move(message));
  awaitsReader_ = true;
  changed_.notify_all();
  changed_.wait(lock, [this] { return !awaitsReader_ || stop_.stop_requested(); });
}

std::optional<Message> Job::next(double seconds) {
  std::unique_lock lock(mutex_);
  if (messages_.empty() && std::exchange(awaitsReader_, false)) changed_.notify_all();
  changed_.wait_for(lock, std::chrono::duration<double>(seconds), [this] { return !messages_.empty() || last_; });
  if (messages_.empty()) return std::exchange(last_, std::nullopt);
  Message first = std::move(messages_.front());
  messages_.pop_front();
  return first;
}

void Job::stop() {
  std::unique_lock lock(mutex_);
  stop_.request_stop();
  changed_.notify_all();
  changed_.wait(lock, [this] { return ended_; });
}

}  // namespace kiln::c_api

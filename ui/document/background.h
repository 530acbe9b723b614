#pragma once

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>

#include <functional>
#include <optional>
#include <stop_token>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/log.h"

namespace kiln::ui {

/// Runs jobs off the UI thread, one at a time, and delivers only the result of the newest. Jobs must not refer to
/// anything that could be destroyed meanwhile.
template <class Result>
class Background final : public QObject {
 public:
  using Failure = std::function<void(const std::string& message)>;

  /// A job that throws delivers its message to `fail` instead.
  explicit Background(std::function<void(Result)> deliver, Failure fail = logging::warn)
      : deliver_(std::move(deliver)), fail_(std::move(fail)) {}
  /// The program cannot end while a job runs.
  ~Background() override { cancel(); }

  void request(std::function<Result()> job) {
    requestStoppable([job = std::move(job)](const std::stop_token& /*stop*/) { return job(); });
  }

  /// For a job that may take long, and so must heed its token.
  void requestStoppable(std::function<Result(const std::stop_token&)> job) {
    waiting_ = std::move(job);
    if (!running_) startNext();
  }

  /// Asks the running job to end early. It still delivers what it returns.
  void cancel() { stop_.request_stop(); }
  [[nodiscard]] bool busy() const { return running_; }

 private:
  void startNext() {
    running_ = true;
    stop_ = {};
    QThreadPool& pool = *QThreadPool::globalInstance();
    pool.setMaxThreadCount(std::max(pool.maxThreadCount(), 8));  // A slow job must not hold up the others.
    pool.start([job = std::exchange(waiting_, nullptr), stop = stop_.get_token(), self = QPointer<Background>(this),
                application = QCoreApplication::instance()] {
      std::optional<Result> result;
      std::string failure;
      try {
        result = job(stop);
      } catch (const std::exception& error) {
        failure = messageOf(error);
      }
      QMetaObject::invokeMethod(application, [self, result = std::move(result), failure]() mutable {
        if (self) self->finish(std::move(result), failure);
      });
    });
  }

  void finish(std::optional<Result> result, const std::string& failure) {
    running_ = false;
    if (waiting_)
      startNext();
    else if (result)
      deliver_(std::move(*result));
    else
      fail_(failure);
  }

  std::function<void(Result)> deliver_;
  Failure fail_;
  std::function<Result(const std::stop_token&)> waiting_;
  std::stop_source stop_;
  bool running_ = false;
};

}  // namespace kiln::ui

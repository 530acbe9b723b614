#pragma once

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>

#include <functional>
#include <optional>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/log.h"

namespace kiln::ui {

/// Runs jobs off the UI thread, one at a time, and delivers only the result of the newest. Jobs must not refer to
/// anything that could be destroyed meanwhile. One that throws is logged, and delivers nothing.
template <class Result>
class Background final : public QObject {
 public:
  explicit Background(std::function<void(Result)> deliver) : deliver_(std::move(deliver)) {}

  void request(std::function<Result()> job) {
    waiting_ = std::move(job);
    if (!running_) startNext();
  }

  [[nodiscard]] bool busy() const { return running_; }

 private:
  void startNext() {
    running_ = true;
    QThreadPool& pool = *QThreadPool::globalInstance();
    pool.setMaxThreadCount(std::max(pool.maxThreadCount(), 8));  // A slow job must not hold up the others.
    pool.start([job = std::exchange(waiting_, nullptr), self = QPointer<Background>(this),
                application = QCoreApplication::instance()] {
      std::optional<Result> result;
      try {
        result = job();
      } catch (const std::exception& error) {
        logging::warn(messageOf(error));
      }
      QMetaObject::invokeMethod(application, [self, result = std::move(result)]() mutable {
        if (self) self->finish(std::move(result));
      });
    });
  }

  void finish(std::optional<Result> result) {
    running_ = false;
    if (waiting_)
      startNext();
    else if (result)
      deliver_(std::move(*result));
  }

  std::function<void(Result)> deliver_;
  std::function<Result()> waiting_;
  bool running_ = false;
};

}  // namespace kiln::ui

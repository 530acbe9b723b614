#include "ui/document/sweep_queue.h"

#include "engine/runs/device_choice.h"
#include "engine/runs/sweep_runner.h"
#include "engine/runs/sweep_table.h"
#include "ui/plots/text.h"

namespace kiln::ui {

void SweepQueue::add(const Path& folder, std::function<Sweep()> plan) {
  const bool idle = !busy();
  entries_.push_back({folder, std::async(std::launch::async, std::move(plan)), tr("waiting")});
  if (idle) startCurrent();
  Q_EMIT changed();
}

void SweepQueue::stop() {
  if (!busy()) return;
  entries_.resize(current_ + 1);
  thread_.request_stop();
  Q_EMIT changed();
}

void SweepQueue::startCurrent() {
  thread_ = std::jthread(
      [this, plan = entries_[current_].plan, access = devices_.access(),
       choice = devices_.choice().toStdString()](const std::stop_token& stop) { work(stop, plan, access, choice); });
}

void SweepQueue::post(const QString& state, bool ended, const QString& failure) {
  QMetaObject::invokeMethod(
      this,
      [=, this] {
        entries_[current_].state = state;
        if (ended && ++current_ < entries_.size()) startCurrent();
        Q_EMIT changed();
        if (!failure.isEmpty()) Q_EMIT failed(failure);
      },
      Qt::QueuedConnection);
}

void SweepQueue::work(const std::stop_token& stop, const std::shared_future<Sweep>& plan, const DeviceAccess& access,
                      const std::string& choice) {
  try {
    const Sweep& sweep = plan.get();
    const std::vector<size_t> places = sweep.missing();
    const size_t all = sweep.entries().size();
    size_t done = all - places.size();
    QString failure;
    const auto progress = [&] { return tr("%1 of %2 runs").arg(done).arg(all); };
    const auto report = [&](const Sweep::Entry& /*entry*/, const RunSummary& summary) {
      if (summary.status == RunStatus::Failed)
        failure = tr("A run of the sweep failed. %1").arg(sentence(summary.error));
      else if (summary.status != RunStatus::Interrupted)
        ++done;
      post(progress(), false);
    };
    post(progress(), false);
    const std::string device = choice == "auto" ? chooseDevice(access, workloadOf(sweep)).device.info().id : choice;
    runSweep(sweep, places, {.openDevice = [&](int threads) { return access.open(device, threads); }, .report = report},
             stop);
    writeTable(sweep);
    post(stop.stop_requested() ? tr("stopped at %1").arg(progress())
         : done == all         ? tr("all %1 runs done").arg(all)
                               : progress(),
         true, failure);
  } catch (const std::exception& error) {
    post(tr("failed"), true, sentence(error.what()));
  }
}

}  // namespace kiln::ui

#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "app/cli/progress_bar.h"
#include "engine/base/stop_signals.h"
#include "engine/base/text.h"
#include "engine/train/worker.h"

namespace kiln::cli {

int train(const commands::PlannedRun& run) {
  catchStopSignals();
  Worker worker(run.open);
  ProgressBar progress(run.iterations);
  Path folder = run.folder;
  Worker::News news;
  double loss = 0;
  while (news.summary.status == RunStatus::Running) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (stopAsked()) worker.interrupt();
    news = worker.poll();
    if (news.failure) std::rethrow_exception(news.failure);
    if (!news.folder.empty()) folder = news.folder;
    if (news.started) progress.begin(news.started->task);
    if (!news.log.rows.empty()) loss = news.log.rows.back()[lossColumn];
    for (const RunEvent& event : news.log.events) progress.announce(event);
    progress.update(news.summary, loss);
  }
  const RunSummary& summary = news.summary;
  progress.finish(summary, loss);
  fmt::print("{} after {} iterations in {}: {}\n", statusName(summary.status), summary.iterations,
             formatDuration(summary.seconds), folder.string());
  if (summary.mending.gates > 0) fmt::print("  {}\n", summary.mending.text());
  for (const auto& [column, value] : summary.best) fmt::print("  {} {:.6g}\n", column, value);
  if (!summary.error.empty()) throw Error(summary.error);
  if (summary.status != RunStatus::Interrupted) return 0;
  say("Continue it with: kiln-cli resume {}\n", folder.string());
  return 1;
}

}  // namespace kiln::cli

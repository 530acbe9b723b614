#include <fmt/format.h>

#include "app/c_api/commands.h"
#include "engine/commands/train.h"
#include "engine/experiment/presets.h"
#include "engine/runs/sweep_table.h"
#include "engine/train/metrics_reader.h"

namespace kiln::c_api {
namespace {

void addMetrics(Values& values, const RunFolder& run, int iterations) {
  MetricsReader reader(run.metricsFile());
  Metrics metrics(reader.columns());
  while (reader.iteration() < iterations && reader.next(iterations)) metrics.append(reader.row());
  std::vector<double> numbers;
  for (const std::string& name : metrics.names()) std::ranges::copy(metrics.column(name), std::back_inserter(numbers));
  values.addEach("column", metrics.names());
  values.addArray("metrics", {std::ssize(metrics.names()), reader.iteration()}, numbers);
}

Values contentOf(const RunFolder& run) {
  run.requireRun();
  const RunSummary summary = run.readSummary();
  Values values{{"folder", absolute(run.path()).string()},
                {"summary", summaryText(summary)},
                {"events", eventsText(run.readEvents())}};
  addMetrics(values, run, summary.iterations);
  if (isThere(run.modelFile())) values.add("content", run.readModel().encode());
  return values;
}

commands::TrainRequest trainRequestOf(const Values& arguments) {
  return {arguments.text("source"), arguments.text("out"), arguments.integer("seed", 0, INT32_MAX),
          arguments.texts("set"), arguments.text("scratch")};
}

/// Tells a job's reader how a trainer gets on.
class Reporter {
 public:
  Reporter(const Call& call, Trainer& trainer, int iterations)
      : job_(call.job), trainer_(trainer), iterations_(iterations), isWatched_(call.arguments.has("watch")) {
    for (const std::string& note : trainer.task().info().notes) call.context.note(note);
    Values columns;
    columns.addEach("column", trainer.columns());
    job_.send({"started", std::move(columns)});
    // A resumed run's history is no news.
    const RunLog history = trainer.takeLog();
    if (!history.rows.empty()) loss_ = history.rows.back()[lossColumn];
  }

  void reportIteration() {
    const RunLog log = trainer_.takeLog();
    for (const RunEvent& event : log.events)
      job_.send({"event", {{"text", fmt::format("iteration {}: {}", event.iteration, event.text)}}});
    if (log.rows.empty()) return;
    loss_ = log.rows.back()[lossColumn];
    if (sinceProgress_.seconds() > 0.1) reportProgress();
    if (isWatched_) job_.sendAndWait({"iteration", {{"row", bytesOf(log.rows.back())}}});
  }

  void reportProgress() {
    sinceProgress_.restart();
    const RunSummary& summary = trainer_.summary();
    if (summary.iterations == 0) return;
    const std::string line = commands::progressLine(summary, iterations_, loss_, trainer_.task().info().scoreName);
    job_.send({"progress", {{"text", line}}});
  }

 private:
  Job& job_;
  Trainer& trainer_;
  int iterations_;
  bool isWatched_;
  double loss_ = 0;
  Stopwatch sinceProgress_;
};

Values trainAsPlanned(const commands::PlannedRun& run, const Call& call) {
  call.job.send({"planned", {{"folder", run.folder.string()}, {"iterations", std::to_string(run.iterations)}}});
  const std::unique_ptr<Trainer> trainer = run.open();
  Reporter reporter(call, *trainer, run.iterations);
  while (trainer->summary().status == RunStatus::Running && !call.context.stop.stop_requested()) {
    trainer->advance();
    reporter.reportIteration();
  }
  trainer->interrupt();
  reporter.reportProgress();
  if (trainer->summary().status == RunStatus::Failed) throw Error(trainer->summary().error);
  return contentOf(RunFolder(trainer->folder()));
}

Sweep plannedSweep(const Values& arguments) {
  const std::vector<int> seeds = parseSeeds(arguments.text("seeds"));
  Experiment base = loadExperiment(fileOrPreset(arguments.text("source")), arguments.texts("set"), false);
  base.scratch = arguments.text("scratch");
  std::vector<Variation> variations;
  for (const std::string& key : arguments.texts("vary")) variations.push_back({key, arguments.texts("vary:" + key)});
  return Sweep::plan(arguments.text("out"), combinationsOf(base, variations), seeds);
}

Problems failuresOf(const Sweep& sweep) {
  Problems failures;
  for (const Sweep::Entry& entry : sweep.entries()) {
    const std::optional<RunSummary> summary = sweep.summaryOf(entry);
    if (summary && summary->status == RunStatus::Failed)
      failures.push_back({"", summary->error, sweep.runOf(entry).path().string()});
  }
  return failures;
}

}  // namespace

Values train(const Call& call) {
  return trainAsPlanned(commands::planTraining(trainRequestOf(call.arguments), call.context), call);
}

Values resume(const Call& call) {
  return trainAsPlanned(commands::planResumption(trainRequestOf(call.arguments), call.context), call);
}

Values fork(const Call& call) {
  return trainAsPlanned(commands::planFork(trainRequestOf(call.arguments), call.context), call);
}

Values openRun(const Call& call) { return contentOf(RunFolder(call.arguments.text("source"))); }

Values sweep(const Call& call) {
  const auto jobs = static_cast<int>(call.arguments.integer("jobs", 1, 1024).value_or(0));
  const Sweep planned = plannedSweep(call.arguments);
  const bool well = commands::trainSweep(planned, planned.missing(), jobs, call.context);
  const SweepTable table = writeTable(planned);
  if (!well) {
    const Problems failures = failuresOf(planned);
    throw Error(failures.empty() ? "a run of the sweep failed" : failures.front().text());
  }
  Values values{{"text", table.text()}};
  values.addEach("heading", table.rows().front());
  for (const std::vector<std::string>& row : std::span(table.rows()).subspan(1)) values.addEach("cell", row);
  for (const Sweep::Entry& entry : planned.entries()) {
    values.add("variant", entry.variant);
    values.add("seed", std::to_string(entry.seed));
    values.add("folder", absolute(planned.runOf(entry).path()).string());
  }
  return values;
}

}  // namespace kiln::c_api

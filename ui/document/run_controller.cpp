#include "ui/document/run_controller.h"

#include "engine/models/model_file.h"
#include "engine/models/supervised/probes.h"
#include "ui/document/file_kinds.h"
#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

constexpr int pollMilliseconds = 33;
/// Drawing takes cores from training, so it is rationed.
constexpr int drawMilliseconds = 200;

QString messageOf(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    return sentence(kiln::messageOf(error));
  }
}

std::unique_ptr<Trainer> keepingModels(std::unique_ptr<Trainer> trainer) {
  trainer->keepModels();
  return trainer;
}

}  // namespace

RunController::RunController(Document& document, const Devices& devices) : document_(document), devices_(devices) {
  connect(&timer_, &QTimer::timeout, this, &RunController::poll);
  connect(&document, &Document::changed, this, &RunController::applyLiveSettings);
  connect(&document, &Document::replaced, this, [this] {
    belongsToDocument_ = false;
    if (isLive() || state_ == State::None) return;
    clear(State::None);
    Q_EMIT stateChanged();
    Q_EMIT progressed();
  });
  timer_.start(pollMilliseconds);
  sinceProgress_.start();
}

void RunController::clear(State state) {
  if (worker_) {
    worker_->quit();
    // A failure that has been reported already is not reported again.
    if (summary_.status == RunStatus::Failed)
      worker_.reset();
    else
      leaving_.push_back(std::move(worker_));
  }
  beforeLaunch_.reset();
  state_ = state;
  task_ = {};
  summary_ = {};
  metrics_ = Metrics();
  events_.clear();
  snapshot_ = std::make_shared<Snapshot>();
  gateHistory_.clear();
  Q_EMIT replaced();
}

void RunController::launch(const Worker::Opener& open, bool following, bool paused) {
  clear(State::Starting);
  worker_ = std::make_unique<Worker>(open, paused);
  worker_->watch(watched_);
  following_ = following;
  Q_EMIT stateChanged();
  Q_EMIT progressed();
}

void RunController::openModel(StoredModel stored, const Path& file) {
  clear(State::ModelFile);
  folder_ = file;
  belongsToDocument_ = stored.experiment.has_value();
  experiment_ = stored.experiment.value_or(Experiment(familyOf(*stored.snapshot.model)));
  if (!stored.experiment) experiment_.name = file.stem().string();
  snapshot_ = std::make_shared<Snapshot>(std::move(stored.snapshot));
  Q_EMIT stateChanged();
  Q_EMIT progressed();
}

QString RunController::modelName() const {
  if (state_ != State::ModelFile) return QString::fromStdString(snapshot_->name.text());
  const QString name = tr("model in %1").arg(QString::fromStdString(folder_.filename()));
  return snapshot_->name.mending.gates > 0 ? tr("%1, mended").arg(name) : name;
}

void RunController::train(bool paused) {
  experiment_ = document_.experiment();
  belongsToDocument_ = true;
  inputPlaces_.clear();
  folder_ = freshRunFolder(userDataFolder() / "runs", experiment_);
  launch(
      [experiment = experiment_, folder = folder_, device = devices_.opener(experiment_)] {
        return keepingModels(startRun(followed(experiment), device(), folder));
      },
      false, paused);
  if (paused) worker_->step();
}

void RunController::open(const Path& folder, std::vector<std::string> inputPlaces) {
  inputPlaces_ = std::move(inputPlaces);
  experiment_ = document_.experiment();
  belongsToDocument_ = true;
  folder_ = folder;
  follow();
}

void RunController::follow() {
  launch([folder = folder_, places = inputPlaces_,
          open = devices_.access().open] { return followRun(folder, open("cpu", 0), places); },
         true, false);
}

bool RunController::followsDocument() const {
  const Experiment& edited = document_.experiment();
  return belongsToDocument_ && edited.family == experiment_.family && edited.data.train == experiment_.data.train;
}

bool RunController::canResume() const {
  if (state_ != State::Ended) return state_ == State::Paused;
  const TrainSettings& wanted = (followsDocument() ? document_.experiment() : experiment_).train;
  const bool mayGoOn = summary_.iterations < wanted.iterations && !(summary_.solved && wanted.stopWhenSolved);
  return mayGoOn && !task_.stepColumns.empty();
}

void RunController::resume() {
  if (state_ == State::Paused) worker_->resume();
  if (state_ != State::Ended || !canResume()) return;
  resumeFolder();
}

void RunController::fork() {
  const std::pair before(folder_, experiment_);
  experiment_ = document_.experiment();
  belongsToDocument_ = true;
  folder_ = freshRunFolder(userDataFolder() / "runs", experiment_);
  launch(
      [from = before.first, saved = worker_ ? worker_->exit() : std::shared_future<void>(), experiment = experiment_,
       folder = folder_, device = devices_.opener(experiment_)] {
        if (saved.valid()) saved.wait();
        return keepingModels(forkRun(from, followed(experiment), device(), folder));
      },
      false, false);
  beforeLaunch_ = before;
}

void RunController::resumeFolder(bool oneStep) {
  const std::pair before(folder_, experiment_);
  if (followsDocument()) liveChange(experiment_, document_.experiment());
  std::vector<std::string> overrides = inputPlaces_;
  for (const Field& field : describe(experiment_)) {
    if (field.isLive) overrides.push_back(field.about.key + "=" + toString(field.get()));
  }
  launch(
      [folder = folder_, overrides, device = devices_.opener(RunFolder(folder_))] {
        return keepingModels(resumeRun(folder, overrides, device()));
      },
      false, oneStep);
  if (oneStep) worker_->step();
  beforeLaunch_ = before;
}

void RunController::pause() {
  if (isLive()) worker_->pause();
}

void RunController::step() {
  if (isLive())
    worker_->step();
  else if (canResume())
    resumeFolder(true);
}

void RunController::stop() {
  if (isLive()) worker_->interrupt();
}

void RunController::watch(std::set<std::string> probes) {
  watched_ = std::move(probes);
  // Play follows the run, and an export may want its data, whatever is shown.
  watched_.insert({automata::AutomatonProbe::name, supervised::FitProbe::name});
  if (worker_) worker_->watch(watched_);
}

void RunController::show(ModelChoice choice, int keptIteration) {
  if (worker_) worker_->show(choice, keptIteration);
}

void RunController::applyLiveSettings() {
  if (isLive() && !following_ && followsDocument()) {
    if (auto change = liveChange(experiment_, document_.experiment())) worker_->reconfigure(std::move(*change));
  }
  Q_EMIT stateChanged();
}

std::vector<std::string> RunController::pendingKeys() const {
  return isLive() && belongsToDocument_ ? fixedDifferences() : std::vector<std::string>();
}

std::vector<Difference> RunController::changes() const {
  std::vector<Difference> found = differences(experiment_, document_.experiment());
  std::erase_if(found, [this](const Difference& difference) {
    return experiment_.automatic.contains(difference.key) && document_.experiment().automatic.contains(difference.key);
  });
  return found;
}

std::vector<std::string> RunController::fixedDifferences() const {
  std::vector<std::string> keys;
  for (const Difference& difference : changes()) {
    if (!difference.isLive) keys.push_back(difference.key);
  }
  return keys;
}

void RunController::recordGates() {
  const auto gates = snapshot_->find<GateProbe>();
  const int iteration = snapshot_->name.iteration;
  if (!gates || snapshot_->name.mending.gates > 0 ||
      (!gateHistory_.empty() && gateHistory_.back().iteration >= iteration))
    return;
  gateHistory_.push_back({iteration, gates});
  constexpr int64_t budget = 24 << 20;
  if (std::ssize(gateHistory_) <= std::clamp<int64_t>(budget / gates->graph.logits.type().bytes(), 3, 200)) return;
  // The record that is missed least is the one whose neighbours are closest together.
  const auto span = [&](size_t i) { return gateHistory_[i + 1].iteration - gateHistory_[i - 1].iteration; };
  size_t closest = 1;
  for (size_t i = 2; i + 1 < gateHistory_.size(); ++i) closest = span(i) < span(closest) ? i : closest;
  gateHistory_.erase(gateHistory_.begin() + static_cast<ptrdiff_t>(closest));
}

void RunController::take(Worker::News news) {
  if (news.started) {
    task_ = news.started->task;
    deviceReason_ = following_ ? QString() : devices_.lastReason();
    beforeLaunch_.reset();
  }
  if (news.started || news.log.restarted) {
    metrics_ = Metrics(news.started ? news.started->columns : metrics_.names());
    events_.clear();
  }
  for (const MetricRow& row : news.log.rows) metrics_.append(row);
  events_.insert(events_.end(), news.log.events.begin(), news.log.events.end());
  if (news.snapshot) {
    snapshot_ = std::move(news.snapshot);
    recordGates();
    unshown_ = true;
  }
  unshown_ = unshown_ || !news.log.rows.empty() || !news.log.events.empty();
  summary_ = news.summary;
  if (!news.folder.empty()) folder_ = news.folder;
  if (news.started) Q_EMIT started();
}

void RunController::pollLeaving() {
  QString failure;
  std::erase_if(leaving_, [&](const std::unique_ptr<Worker>& worker) {
    const Worker::News news = worker->poll();
    if (news.exited && news.summary.status == RunStatus::Failed) failure = sentence(news.summary.error);
    return news.exited;
  });
  if (!failure.isEmpty()) Q_EMIT failed(tr("The earlier run could not be saved. %1").arg(failure));
}

void RunController::poll() {
  pollLeaving();
  if (!worker_) return;
  const Worker::News news = worker_->poll();
  take(news);
  if (news.failure && beforeLaunch_) {
    std::tie(folder_, experiment_) = *beforeLaunch_;
    follow();
    Q_EMIT failed(messageOf(news.failure));
    return;
  }
  State state = following_ ? State::Following : news.paused ? State::Paused : State::Training;
  if (metrics_.names().empty()) state = State::Starting;
  if (summary_.status != RunStatus::Running || news.exited)
    state = metrics_.names().empty() ? State::None : State::Ended;
  if (news.exited) worker_.reset();

  const bool changed = std::exchange(state_, state) != state;
  if (changed) Q_EMIT stateChanged();
  if (changed || (unshown_ && (state_ != State::Training || sinceProgress_.hasExpired(drawMilliseconds)))) {
    unshown_ = false;
    sinceProgress_.restart();
    Q_EMIT progressed();
  }
  if (news.failure)
    Q_EMIT failed(messageOf(news.failure));
  else if (changed && summary_.status == RunStatus::Failed)
    Q_EMIT failed(tr("The run failed. %1 Resume continues from its last checkpoint, on the device chosen above.")
                      .arg(sentence(summary_.error)));
}

}  // namespace kiln::ui

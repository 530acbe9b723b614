#include "ui/document/play_controller.h"

#include <QRect>

#include "engine/automata/trials.h"
#include "engine/gates/gate_automaton.h"
#include "engine/io/cell_pictures.h"
#include "engine/io/pattern.h"
#include "engine/models/model_file.h"
#include "ui/plots/text.h"

namespace kiln::ui {

using namespace automata;

PlayController::PlayController(const RunController& run, const Devices& devices)
    : run_(run), openCpu_([open = devices.access().open] { return open("cpu", 0); }), worker_(openCpu_) {
  connect(&run, &RunController::progressed, this, &PlayController::followRun);
  connect(&run, &RunController::started, this, [this] { follows_ = true; });
  connect(&timer_, &QTimer::timeout, this, &PlayController::poll);
  timer_.start(33);
}

PlayController::Subject PlayController::subject() const {
  if (!yieldsToRun()) return subject_;
  return {run_.snapshot().model, QString::fromStdString(run_.snapshot().name.text())};
}

void PlayController::setFollows(bool follows) {
  follows_ = follows;
  followRun();
}

std::optional<QPoint> PlayController::probedCell() const {
  return world_ && QRect(0, 0, world_->setup.grid.width, world_->setup.grid.height).contains(probed_)
             ? std::optional(probed_)
             : std::nullopt;
}

void PlayController::probe(QPoint cell) {
  probed_ = cell;
  Q_EMIT changed();
}

void PlayController::followRun() {
  const auto probe = run_.snapshot().find<AutomatonProbe>();
  if (!follows_ || !probe || probe == followed_) return;
  const bool sameRun = followed_ && followedRun_ == run_.folder();
  followedRun_ = run_.folder();
  followed_ = probe;
  subject_ = {run_.snapshot().model, QString::fromStdString(run_.snapshot().name.text())};
  goal_ = probe->goal;
  worker_.send([rule = probe->automaton, sameRun, setup = playSetupOf(*goal_)](Playground& playground) {
    if (sameRun && playground.world().rule)
      playground.change(rule, PlaySetup(playground.world().setup));
    else if (!sameRun)
      playground.restart(rule, setup);
  });
}

void PlayController::send(const PlayWorker::Command& command) {
  worker_.send([command](Playground& playground) {
    if (!playground.world().rule)
      throw Error("there is no rule to play yet; train an experiment, or open a run or a model file");
    command(playground);
  });
}

void PlayController::configure(const std::function<void(PlaySetup&)>& change, bool restart) {
  send([change, restart](Playground& playground) {
    PlaySetup setup = playground.world().setup;
    change(setup);
    (playground.*(restart ? &Playground::restart : &Playground::change))(playground.world().rule, setup);
  });
}

void PlayController::loadModel(const Path& file) {
  loader_.request([file]() -> Loaded {
    const auto model = std::make_shared<const TensorFile>(readModel(file));
    if (!familyOf(*model).about().isAutomaton)
      throw Error("this model learns from data, so it cannot be played. Open its run folder instead");
    const auto rule = automatonIn(*model);
    const QString name = tr("model in %1").arg(QString::fromStdString(file.filename()));
    return {rule, {model, rule->mending.gates > 0 ? tr("%1, mended").arg(name) : name}};
  });
}

void PlayController::adopt(const Loaded& loaded) {
  subject_ = loaded.second;
  follows_ = false;
  followed_.reset();
  goal_.reset();
  worker_.send([rule = loaded.first](Playground& playground) {
    // A pattern starts as it was trained to.
    const Automaton::Scene scene =
        rule->scene && !rule->scene->start.empty() ? *rule->scene : Automaton::Scene{64, 64, "random"};
    playground.restart(rule, {.grid = {1, scene.height, scene.width, rule->boundary},
                              .fireRate = rule->fireRate,
                              .start = scene.start == "seed"   ? Start::Seed
                                       : scene.start == "zero" ? Start::Zero
                                                               : Start::Random});
  });
}

void PlayController::loadStart(const Path& file) {
  send([file](Playground& playground) {
    const Array cells = readStartCells(*playground.world().rule, file);
    PlaySetup setup = playground.world().setup;
    setup.grid.height = std::max(setup.grid.height, static_cast<int>(cells.shape()[1]));
    setup.grid.width = std::max(setup.grid.width, static_cast<int>(cells.shape()[2]));
    setup.start = Start::Zero;
    playground.restart(playground.world().rule, setup);
    playground.stamp(cells);
  });
}

void PlayController::savePattern(const Path& file) {
  send([file](Playground& playground) {
    const World& world = playground.world();

    const Pattern pattern{
        Array({1, world.setup.grid.height, world.setup.grid.width}, world.state.rounded(1).toFloats(1)),
        lifeRuleText(*world.rule), world.setup.grid.boundary};
    writePattern(file, pattern);
  });
}

void PlayController::poll() {
  PlayWorker::News news = worker_.poll();
  if (!news.error.empty()) Q_EMIT failed(sentence(news.error));
  if (!news.world) return;
  world_ = std::move(news.world);
  Q_EMIT changed();
}

}  // namespace kiln::ui

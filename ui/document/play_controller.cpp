#include "ui/document/play_controller.h"

#include <QRect>

#include "engine/automata/showing.h"
#include "engine/gates/gate_automaton.h"
#include "engine/io/cell_pictures.h"
#include "engine/io/pattern.h"
#include "ui/plots/text.h"

namespace kiln::ui {

using namespace automata;

PlayController::PlayController(const Devices& devices)
    : openCpu_([open = devices.access().open] { return open("cpu", 0); }),
      worker_(openCpu_),
      observer_([this](const std::pair<Probe, std::optional<Behaviour>>& observed) {
        if (observed.first != probe_) return;
        behaviour_ = observed.second;
        if (onlyGrows()) configure([steps = probe_->automaton->steps](PlaySetup& setup) { setup.loopAt = steps; });
      }) {
  connect(&timer_, &QTimer::timeout, this, &PlayController::poll);
  timer_.start(33);
}

void PlayController::setRule(const Probe& probe, const QString& name, bool keepsCells) {
  if (!probe || (probe_ && name == name_)) return;
  name_ = name;
  const bool isFirst = std::exchange(probe_, probe) == nullptr;
  const Automaton& rule = *probe->automaton;
  if (isFirst) {
    speed_ = rule.steps > 64 ? 60 : rule.steps > 20 ? 30 : 10;
    if (probe->goal && rule.drawsPattern()) behaviour_ = probe->goal->task().behaviour;
    if (!probe->goal) {
      observer_.request([probe, open = openCpu_] {
        Device cpu = open();
        return std::pair(probe, observedBehaviour(probe->automaton, cpu));
      });
    }
  }
  if (isFirst || trial_) {
    reset();
    return;
  }
  worker_.send([probe, restarts = !keepsCells && rule.drawsPattern()](Playground& playground) {
    const PlaySetup setup = playground.world().setup;
    if (restarts)
      playground.restart(probe->automaton, setup);
    else
      playground.change(probe->automaton, setup);
  });
}

void PlayController::clear() {
  probe_.reset();
  world_.reset();
  behaviour_.reset();
  trial_.reset();
  error_.clear();
  probed_ = {-1, -1};
  setRunning(false);
}

void PlayController::reset() {
  if (!probe_) return;
  PlaySetup setup = probe_->goal ? playSetupOf(*probe_->goal) : playSetupOf(*probe_->automaton);
  setup.goal = probe_->goal;
  setup.loopAt = onlyGrows() ? probe_->automaton->steps : 0;
  trial_.reset();
  send([rule = probe_->automaton, setup](Playground& playground) { playground.restart(rule, setup); });
  setRunning(true);
}

void PlayController::setRunning(bool running) {
  running_ = running;
  applySpeed();
  Q_EMIT changed();
}

void PlayController::setSpeed(double speed) {
  speed_ = speed;
  applySpeed();
}

void PlayController::setWatched(const QObject* watcher, bool watches) {
  if (watches ? watchers_.insert(watcher).second : watchers_.erase(watcher) > 0) applySpeed();
}

void PlayController::applySpeed() { worker_.setSpeed(running_ && !watchers_.empty() ? speed_ : 0); }

void PlayController::startTrial(Trial trial, const QString& name) {
  if (!goal()) return;
  trial_ = {name};
  worker_.startTrial(trial, goal());
  setRunning(false);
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

void PlayController::send(const PlayWorker::Command& command) {
  error_ = probe_ ? QString() : tr("There is no rule to play yet. Train one, or open a run or a model file.");
  if (trial_ && !trial_->result) trial_.reset();
  if (probe_)
    worker_.send(command);
  else
    Q_EMIT changed();
}

void PlayController::configure(const std::function<void(PlaySetup&)>& change, bool restart) {
  send([change, restart](Playground& playground) {
    PlaySetup setup = playground.world().setup;
    change(setup);
    (playground.*(restart ? &Playground::restart : &Playground::change))(playground.world().rule, setup);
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
  if (!probe_ || (!news.world && !news.trial && news.error.empty())) return;
  if (!news.error.empty()) error_ = sentence(news.error);
  if (news.trial && trial_) trial_->result = news.trial;
  // The last worlds of an earlier rule may still be on their way.
  if (news.world && (world_ || news.world->rule == probe_->automaton)) {
    const bool isFirst = std::exchange(world_, std::move(news.world)) == nullptr;
    if (isFirst) Q_EMIT began();
  }
  Q_EMIT changed();
}

}  // namespace kiln::ui

#include "ui/workspaces/play/transport.h"

#include <QSlider>
#include <QToolButton>

#include "ui/widgets/icons.h"
#include "ui/widgets/segments.h"
#include "ui/widgets/widgets.h"
#include "ui/widgets/world_view.h"

namespace kiln::ui {

using automata::Playground;

Transport::Transport(PlayController& play, WorldView& view)
    : play_(play),
      view_(view),
      tool_(new Segments("tool", tr("Tool"),
                         {tr("Paint"), tr("Erase"), tr("Hold dead"), tr("Seed"), tr("Pan"), tr("Probe")})),
      size_(numberBox("playBrush", tr("Size"), 1, 512)),
      running_(named(iconButton(Symbol::Play, tr("Run or pause (Ctrl+Space)"), this,
                                [this] { play_.setRunning(!play_.isRunning()); }),
                     "playRun")),
      timeline_(named(new QSlider(Qt::Horizontal), "timeline")),
      speed_(choiceBox("playSpeed", tr("Speed"), {})) {
  tool_->setTips({tr("Make cells alive."), tr("Scratch the picture."), tr("Erase cells, and keep them dead."),
                  tr("Plant a seed where you click."), tr("Move the view. The wheel zooms, and 0 shows all."),
                  tr("Click a cell, and Circuit shows the values on its wires.")});
  timeline_->setAccessibleName(tr("Timeline"));
  for (const double speed : {2, 10, 30, 60, 200}) speed_->addItem(tr("%1 steps/s").arg(speed), speed);
  speed_->addItem(tr("Fastest"), HUGE_VAL);
  const auto stepper = [this](const char* id, Symbol symbol, const QString& name,
                              const automata::PlayWorker::Command& command) {
    QToolButton* made = named(iconButton(symbol, name, this,
                                         [this, command] {
                                           play_.setRunning(false);
                                           play_.send(command);
                                         }),
                              id);
    made->setAutoRepeat(true);
    return made;
  };
  setLayout(column({row({tool_, labelled(size_), stretch}),
                    row({running_,
                         stepper("playBack", Symbol::Back, tr("One step back"), &Playground::back),
                         stepper("playStep", Symbol::Step, tr("One step on"), &Playground::advance),
                         {timeline_, 1},
                         speed_},
                        4)},
                   6));
  addAction({}, Qt::CTRL | Qt::Key_Space, running_, &QToolButton::click)->setAutoRepeat(false);
  connect(tool_, &Segments::chosen, this, &Transport::applyTool);
  connect(size_, &QSpinBox::valueChanged, this, &Transport::applyTool);
  connect(timeline_, &QSlider::valueChanged, this, &Transport::seek);
  connect(speed_, &QComboBox::activated, this, [this] { play_.setSpeed(speed_->currentData().toDouble()); });
  connect(&play, &PlayController::began, this, &Transport::suitRule);
  connect(&play, &PlayController::changed, this, &Transport::refresh);
  size_->setValue(1);
  refresh();
}

void Transport::seek(int step) {
  play_.setRunning(false);
  play_.send([step](Playground& playground) { playground.seek(step); });
}

// A picture is for scratching, and any other rule for drawing on.
void Transport::suitRule() {
  const automata::World& world = *play_.world();
  const bool pattern = world.rule->drawsPattern();
  tool_->setCurrent(static_cast<int>(pattern ? WorldView::Tool::Erase : WorldView::Tool::Paint));
  size_->setValue(pattern ? std::min(world.setup.grid.width, world.setup.grid.height) / 7 : 1);
  speed_->setCurrentIndex(speed_->findData(play_.speed()));
  applyTool();
}

void Transport::applyTool() {
  const auto tool = static_cast<WorldView::Tool>(tool_->current());
  view_.setTool(tool);
  view_.setBrushSize(size_->value());
  size_->setEnabled(tool <= WorldView::Tool::HoldDead);
}

void Transport::refresh() {
  setEnabled(play_.world() != nullptr);
  if (std::exchange(showsRunning_, play_.isRunning()) != play_.isRunning())
    running_->setIcon(iconOf(showsRunning_ ? Symbol::Pause : Symbol::Play));
  if (!play_.world() || timeline_->isSliderDown()) return;
  const QSignalBlocker blocker(timeline_);
  timeline_->setRange(play_.world()->firstStep, play_.world()->lastStep);
  timeline_->setValue(play_.world()->step);
}

}  // namespace kiln::ui

#include "ui/workspaces/play/play_workspace.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QSpinBox>
#include <QToolButton>

#include <cmath>

#include "engine/automata/trials.h"
#include "ui/document/file_kinds.h"
#include "ui/widgets/save_dialog.h"
#include "ui/widgets/widgets.h"
#include "ui/widgets/world_view.h"
#include "ui/workspaces/play/trials_panel.h"

namespace kiln::ui {
using namespace automata;

PlayWorkspace::PlayWorkspace(PlayController& play)
    : play_(play),
      view_(new WorldView(play)),
      running_(named(primary(button(tr("Run"), this, [this] { applySpeed(); })), "playRun")),
      speed_(choiceBox("playSpeed", tr("Speed"),
                       {tr("2 steps/s"), tr("10 steps/s"), tr("30 steps/s"), tr("200 steps/s"), tr("Fastest")})),
      width_(numberBox("playWidth", tr("Width"), 1, 8192)),
      height_(numberBox("playHeight", tr("Height"), 1, 8192)),
      fireRate_(numberBox("playFireRate", tr("Fire rate"), 1, 100)),
      turn_(numberBox("playTurn", tr("Turn"), -180, 180)),
      boundary_(choiceBox("playBoundary", tr("Boundary"), {tr("zero"), tr("periodic")})),
      channel_(choiceBox("playChannel", tr("Show"), {})),
      follow_(named(new QCheckBox(tr("Follow the run")), "playFollow")),
      soft_(named(new QCheckBox(tr("Soft beside hard")), "playSoft")),
      truth_(named(new QCheckBox(tr("True rule beside it")), "playTruth")) {
  auto* trials = new TrialsPanel(play);
  QFrame* side = card(column({styledLabel("heading", tr("World")), makeSettings(), styledLabel("heading", tr("Start")),
                              makeFileButtons(), styledLabel("heading", tr("Trials")), trials->makeButtons(), stretch},
                             6));
  side->setFixedWidth(256);
  view_->setFooter(makeTransport());
  setFocusProxy(view_);
  fillPage(this, row({side, {column({{view_, 1}, trials}), 1}}));
  connect(&play, &PlayController::changed, this, &PlayWorkspace::showSetup);
}

QLayout* PlayWorkspace::makeTransport() {
  running_->setCheckable(true);
  running_->setFixedWidth(72);
  running_->setShortcut(Qt::CTRL | Qt::Key_Space);
  speed_->setCurrentIndex(1);
  connect(speed_, &QComboBox::activated, this, &PlayWorkspace::applySpeed);
  const auto stepper = [this](const char* id, const QString& name, const PlayWorker::Command& command) {
    QPushButton* made = named(button(name, this,
                                     [this, command] {
                                       running_->setChecked(false);
                                       applySpeed();
                                       play_.send(command);
                                     }),
                              id);
    made->setAutoRepeat(true);
    return made;
  };
  QBoxLayout* controls =
      row({running_, stepper("playBack", tr("Back"), [](Playground& playground) { playground.back(); }),
           stepper("playStep", tr("Step"), [](Playground& playground) { playground.advance(); }), speed_, stretch},
          6);
  auto* tools = new QButtonGroup(this);
  for (const QString& name : {tr("Paint"), tr("Erase"), tr("Hold dead"), tr("Pan"), tr("Probe")}) {
    const auto id = static_cast<int>(tools->buttons().size());
    auto* tool = named(new QToolButton, QString("brush%1").arg(id));
    tool->setText(name);
    tool->setCheckable(true);
    tool->setChecked(id == 0);
    if (id == static_cast<int>(WorldView::Tool::Probe))
      tool->setToolTip(tr("Click a cell, and Circuit shows the values on its wires."));
    tools->addButton(tool, id);
    controls->addWidget(tool);
  }
  connect(tools, &QButtonGroup::idClicked, this, [this](int id) { view_->setTool(static_cast<WorldView::Tool>(id)); });
  controls->addStretch();
  controls->addWidget(named(button(tr("Release cells"), this,
                                   [this] { play_.send([](Playground& playground) { playground.releaseAll(); }); }),
                            "playRelease"));
  QPushButton* fit = button(tr("Fit"), this, [this] { view_->fit(); });
  fit->setToolTip(tr("Show the whole grid. The wheel zooms, as do + and −."));
  controls->addWidget(fit);
  return controls;
}

QLayout* PlayWorkspace::makeSettings() {
  fireRate_->setSuffix("%");
  turn_->setSuffix("°");
  turn_->setSingleStep(15);
  turn_->setValue(0);
  turn_->setToolTip(tr("Turns what each cell perceives, so that the picture grows turned."));
  connect(turn_, &QSpinBox::valueChanged, this,
          [this](int value) { play_.configure([value](PlaySetup& setup) { setup.degrees = value; }); });
  follow_->setChecked(play_.follows());
  connect(width_, &QSpinBox::valueChanged, this,
          [this](int value) { play_.configure([value](PlaySetup& setup) { setup.grid.width = value; }); });
  connect(height_, &QSpinBox::valueChanged, this,
          [this](int value) { play_.configure([value](PlaySetup& setup) { setup.grid.height = value; }); });
  connect(fireRate_, &QSpinBox::valueChanged, this,
          [this](int value) { play_.configure([value](PlaySetup& setup) { setup.fireRate = value / 100.0; }); });
  connect(boundary_, &QComboBox::activated, this, [this](int index) {
    play_.configure([index](PlaySetup& setup) { setup.grid.boundary = static_cast<Boundary>(index); });
  });
  connect(channel_, &QComboBox::currentIndexChanged, this,
          [this] { view_->showChannel(channel_->currentData().toInt()); });
  connect(follow_, &QCheckBox::clicked, &play_, &PlayController::setFollows);
  connect(soft_, &QCheckBox::clicked, this,
          [this](bool on) { play_.configure([on](PlaySetup& setup) { setup.withSoft = on; }); });
  connect(truth_, &QCheckBox::clicked, this, [this](bool on) {
    play_.configure([truth = on && play_.goal() ? play_.goal()->trueRule() : std::nullopt](PlaySetup& setup) {
      setup.truth = truth;
    });
  });
  auto* form = new QFormLayout;
  form->setVerticalSpacing(4);
  for (QWidget* control : std::initializer_list<QWidget*>{width_, height_, boundary_, fireRate_, turn_, channel_})
    form->addRow(control->accessibleName(), control);
  for (QCheckBox* box : {follow_, soft_, truth_}) form->addRow(box);
  return form;
}

QLayout* PlayWorkspace::makeFileButtons() {
  QBoxLayout* starts = row({}, 4);
  for (const auto& [name, start] :
       {std::pair{tr("Noise"), Start::Random}, {tr("Seed"), Start::Seed}, {tr("Empty"), Start::Zero}}) {
    const auto restart = [this, kind = start] {
      play_.configure([kind](PlaySetup& setup) { setup.start = kind; }, true);
    };
    starts->addWidget(named(button(name, this, restart), QString("playStart%1").arg(static_cast<int>(start))));
  }
  const auto open = [this] {
    const QString file = QFileDialog::getOpenFileName(
        this, tr("Open a start, or a rule"), {},
        fileFilter(tr("Patterns, pictures and models"), {FileKind::Pattern, FileKind::Picture, FileKind::Model}));
    if (isOfKind(file, FileKind::Model))
      play_.loadModel(file.toStdString());
    else if (!file.isEmpty())
      play_.loadStart(file.toStdString());
  };
  const auto save = [this] {
    const auto choice = askWhereToSave(this, tr("Save channel 0 as a pattern"), "pattern.rle",
                                       {{tr("Run-length encoded"), "rle"}, {tr("Plain text"), "cells"}});
    if (choice) play_.savePattern(choice->file.path());
  };
  QPushButton* paste = named(button(tr("Paste"), this, [this] { view_->paste(); }), "playPaste");
  paste->setShortcut(QKeySequence::Paste);
  paste->setToolTip(tr("Puts a Life pattern from the clipboard in the middle of the grid."));
  return column(
      {starts, row({button(tr("Open…"), this, open), paste, named(button(tr("Save…"), this, save), "playSave")}, 4)},
      4);
}

void PlayWorkspace::applySpeed() {
  constexpr std::array<double, 5> speeds{2, 10, 30, 200, INFINITY};
  running_->setText(running_->isChecked() ? tr("Pause") : tr("Run"));
  running_->setShortcut(Qt::CTRL | Qt::Key_Space);  // Setting the text drops it.
  play_.setSpeed(running_->isChecked() ? speeds.at(speed_->currentIndex()) : 0);
}

void PlayWorkspace::showSetup() {
  const World& world = *play_.world();
  for (const auto& [box, value] : {std::pair{width_, world.setup.grid.width},
                                   {height_, world.setup.grid.height},
                                   {fireRate_, qRound(100 * world.setup.fireRate)},
                                   {turn_, qRound(world.setup.degrees)}}) {
    const QSignalBlocker blocker(box);
    // What is being typed stays, unless the world itself has changed.
    if (box->value() != value && (!box->hasFocus() || box->property("shown") != value)) box->setValue(value);
    box->setProperty("shown", value);
  }
  boundary_->setCurrentIndex(static_cast<int>(world.setup.grid.boundary));
  follow_->setChecked(play_.follows());
  turn_->setEnabled(world.rule->canTurn());
  soft_->setChecked(world.setup.withSoft);
  soft_->setEnabled(world.rule->hasSoftForm());
  truth_->setChecked(world.setup.truth.has_value());
  truth_->setEnabled(play_.goal() && play_.goal()->trueRule());

  const std::pair channels(world.state.channels(), world.rule->colours());
  if (std::exchange(listedChannels_, channels) == channels) return;
  channel_->clear();
  if (channels.first > 1) channel_->addItem(tr("All channels"), WorldFigure::allChannels);
  if (channels.first >= 3 || channels.second == 3)
    channel_->addItem(world.rule->palette.empty() ? tr("0 to 2 as RGB") : tr("Picture"), WorldFigure::colour);
  for (int channel = 0; channel < channels.first; ++channel) channel_->addItem(tr("Channel %1").arg(channel), channel);
  channel_->setCurrentIndex(channel_->findData(channels.second == 3 ? WorldFigure::colour : 0));
}

}  // namespace kiln::ui

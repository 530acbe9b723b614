#include "ui/workspaces/play/world_settings.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QFormLayout>

#include "ui/document/file_kinds.h"
#include "ui/widgets/save_dialog.h"
#include "ui/widgets/widgets.h"
#include "ui/widgets/world_view.h"

namespace kiln::ui {

using namespace automata;

WorldSettings::WorldSettings(PlayController& play, WorldView& view)
    : play_(play),
      view_(view),
      form_(new QFormLayout),
      width_(numberBox("playWidth", tr("Width"), 1, 8192)),
      height_(numberBox("playHeight", tr("Height"), 1, 8192)),
      fireRate_(numberBox("playFireRate", tr("Fire rate"), 1, 100)),
      turn_(numberBox("playTurn", tr("Turn"), -180, 180)),
      boundary_(choiceBox("playBoundary", tr("Boundary"), {tr("Zeros"), tr("Wraps around")})),
      channel_(choiceBox("playChannel", tr("Show"), {})),
      loop_(named(new QCheckBox(tr("Loop at the trained step")), "playLoop")),
      soft_(named(new QCheckBox(tr("Soft beside hard")), "playSoft")),
      truth_(named(new QCheckBox(tr("True rule beside it")), "playTruth")),
      release_(named(button(tr("Release the dead cells"), this, [this] { play_.send(&Playground::releaseAll); }),
                     "playRelease")) {
  makeForm();
  setLayout(
      column({styledLabel("heading", tr("Start from")), makeStarts(), styledLabel("heading", tr("World")), form_}, 6));
  connect(&play, &PlayController::began, this, &WorldSettings::listChannels);
  connect(&play, &PlayController::changed, this, &WorldSettings::refresh);
  refresh();
}

void WorldSettings::makeForm() {
  fireRate_->setSuffix("%");
  turn_->setSuffix("°");
  turn_->setSingleStep(15);
  turn_->setToolTip(tr("Turns what each cell perceives, so that the picture grows turned."));
  const auto setting = [this](const std::function<void(PlaySetup&, int)>& put, bool restarts = false) {
    return [=, this](int value) { play_.configure([=](PlaySetup& setup) { put(setup, value); }, restarts); };
  };
  connect(turn_, &QSpinBox::valueChanged, this,
          setting([](PlaySetup& setup, int value) { setup.degrees = value; }, true));
  connect(width_, &QSpinBox::valueChanged, this,
          setting([](PlaySetup& setup, int value) { setup.grid.width = value; }));
  connect(height_, &QSpinBox::valueChanged, this,
          setting([](PlaySetup& setup, int value) { setup.grid.height = value; }));
  connect(fireRate_, &QSpinBox::valueChanged, this,
          setting([](PlaySetup& setup, int value) { setup.fireRate = value / 100.0; }));
  connect(boundary_, &QComboBox::activated, this,
          setting([](PlaySetup& setup, int index) { setup.grid.boundary = static_cast<Boundary>(index); }));
  connect(soft_, &QCheckBox::clicked, this, setting([](PlaySetup& setup, int on) { setup.withSoft = on != 0; }));
  connect(truth_, &QCheckBox::clicked, this, setting([](PlaySetup& setup, int on) {
            setup.truth = on != 0 && setup.goal ? setup.goal->trueRule() : std::nullopt;
          }));
  connect(loop_, &QCheckBox::clicked, this, [this](bool on) {
    play_.configure([steps = on ? play_.world()->rule->steps : 0](PlaySetup& setup) { setup.loopAt = steps; });
  });
  connect(channel_, &QComboBox::currentIndexChanged, this,
          [this] { view_.showChannel(channel_->currentData().toInt()); });

  form_->setVerticalSpacing(4);
  form_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  for (QWidget* control : std::initializer_list<QWidget*>{width_, height_, boundary_, fireRate_, turn_, channel_}) {
    control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    form_->addRow(control->accessibleName(), control);
  }
  for (QWidget* control : std::initializer_list<QWidget*>{loop_, soft_, truth_, release_}) form_->addRow(control);
}

QLayout* WorldSettings::makeStarts() {
  QBoxLayout* starts = row({}, 4);
  for (const auto& [name, start] :
       {std::pair{tr("Seed"), Start::Seed}, {tr("Noise"), Start::Random}, {tr("Empty"), Start::Zero}}) {
    const auto restart = [this, kind = start] {
      play_.send(&Playground::beginStroke);
      play_.configure([kind](PlaySetup& setup) { setup.start = kind; }, true);
    };
    starts->addWidget(named(button(name, this, restart), QString("playStart%1").arg(static_cast<int>(start))));
  }
  const auto open = [this] {
    const QString file = QFileDialog::getOpenFileName(
        this, tr("Open a start"), {}, fileFilter(tr("Patterns and pictures"), {FileKind::Pattern, FileKind::Picture}));
    if (!file.isEmpty()) play_.loadStart(file.toStdString());
  };
  const auto save = [this] {
    const auto choice = askWhereToSave(this, tr("Save channel 0 as a pattern"), "pattern.rle",
                                       {{tr("Run-length encoded"), "rle"}, {tr("Plain text"), "cells"}});
    if (choice) play_.savePattern(choice->file.path());
  };
  QPushButton* paste = named(button(tr("Paste"), this, [this] { view_.paste(); }), "playPaste");
  paste->setToolTip(tr("Puts a Life pattern from the clipboard in the middle. Ctrl+V puts it where the pointer is."));
  return column(
      {starts, row({button(tr("Open…"), this, open), paste, named(button(tr("Save…"), this, save), "playSave")}, 4)},
      4);
}

void WorldSettings::listChannels() {
  const Automaton& rule = *play_.world()->rule;
  channel_->clear();
  if (rule.channels() >= 3 || rule.colours() == 3)
    channel_->addItem(rule.palette.empty() ? tr("0 to 2 as RGB") : tr("Picture"), WorldFigure::colour);
  if (rule.channels() > 1) channel_->addItem(tr("All channels"), WorldFigure::allChannels);
  for (int channel = 0; channel < rule.channels(); ++channel) channel_->addItem(tr("Channel %1").arg(channel), channel);
  channel_->setCurrentIndex(channel_->findData(rule.colours() == 3 ? WorldFigure::colour : 0));
}

void WorldSettings::refresh() {
  const World* world = play_.world().get();
  setEnabled(world != nullptr);
  const auto offer = [this](QWidget* control, bool applies) {
    if (form_->isRowVisible(control) != applies) form_->setRowVisible(control, applies);
  };
  offer(turn_, world && world->rule->canTurn());
  offer(loop_, play_.onlyGrows());
  offer(soft_, world && world->rule->hasSoftForm());
  offer(truth_, play_.goal() && play_.goal()->trueRule());
  offer(release_, world && std::ranges::any_of(world->dead.plane(0), [](uint64_t word) { return word != 0; }));
  if (!world) return;
  for (const auto& [box, value] : {std::pair{width_, world->setup.grid.width},
                                   {height_, world->setup.grid.height},
                                   {fireRate_, qRound(100 * world->setup.fireRate)},
                                   {turn_, qRound(world->setup.degrees)}}) {
    const QSignalBlocker blocker(box);
    // What is being typed stays, unless the world itself has changed.
    if (box->value() != value && (!box->hasFocus() || box->property("shown") != value)) box->setValue(value);
    box->setProperty("shown", value);
  }
  boundary_->setCurrentIndex(static_cast<int>(world->setup.grid.boundary));
  loop_->setChecked(world->setup.loopAt > 0);
  soft_->setChecked(world->setup.withSoft);
  truth_->setChecked(world->setup.truth.has_value());
}

}  // namespace kiln::ui

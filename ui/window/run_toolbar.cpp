#include "ui/window/run_toolbar.h"

#include <QComboBox>
#include <QToolButton>

#include "ui/widgets/widgets.h"
#include "ui/window/theme.h"

namespace kiln::ui {

using State = RunController::State;

RunToolBar::RunToolBar(RunController& run, Devices& devices, QWidget* middle)
    : QToolBar(tr("Run")), run_(run), devices_(devices), device_(named(new QComboBox, "device")) {
  setObjectName("runBar");
  setMovable(false);
  toggleViewAction()->setVisible(false);
  setIconSize({14, 14});
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  const auto add = [this](const char* id, const QString& text, QKeySequence keys, const QString& tip,
                          const std::function<void()>& action) {
    QAction* added = named(addAction(text, keys, this,
                                     [action] {
                                       commitTyping();
                                       action();
                                     }),
                           id);
    added->setToolTip(QString("%1 (%2)").arg(tip, keys.toString(QKeySequence::NativeText)));
    return added;
  };
  train_ = add("train", tr("Train"), Qt::Key_F5, tr("Start a new run of the experiment"),
               [this] { Q_EMIT trainAsked(false); });
  pause_ = add("pause", tr("Pause"), Qt::Key_F6, tr("Pause the run, or continue it"),
               [this] { run_.canResume() ? run_.resume() : run_.pause(); });
  step_ = add("stepOnce", tr("Step"), Qt::Key_F7, tr("Take one iteration"),
              [this] { run_.isLive() || run_.canStep() ? run_.step() : Q_EMIT trainAsked(true); });
  stop_ =
      add("stop", tr("Stop"), Qt::SHIFT | Qt::Key_F5, tr("End the run, keeping a checkpoint"), [this] { run_.stop(); });
  widgetForAction(pause_)->setFixedWidth(88);  // So that its neighbours stay put when it becomes Resume.

  auto* gap = new QWidget;
  gap->setLayout(row({middle, stretch}));
  gap->layout()->setContentsMargins(16, 0, 0, 0);
  gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  addWidget(gap);
  addWidget(new QLabel(tr("Device ")));
  device_->setAccessibleName(tr("Device"));
  device_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  device_->setMaximumWidth(230);
  addWidget(device_);
  connect(device_, &QComboBox::activated, this, [this] { devices_.choose(device_->currentData().toString()); });
  connect(&devices, &Devices::changed, this, &RunToolBar::listDevices);
  connect(&run, &RunController::stateChanged, this, &RunToolBar::refresh);
  listDevices();
  refresh();
}

void RunToolBar::listDevices() {
  const DeviceSurvey& survey = devices_.survey();
  device_->clear();
  device_->addItem(
      survey.devices.empty() ? tr("Auto") : tr("Auto: %1").arg(QString::fromStdString(survey.chosen().name)), "auto");
  for (const DeviceInfo& device : survey.devices)
    device_->addItem(QString::fromStdString(device.name), QString::fromStdString(device.id));
  device_->setCurrentIndex(device_->findData(devices_.choice()));
  if (!survey.devices.empty())
    device_->setToolTip(tr("For the next run. Auto takes %1, because %2.")
                            .arg(QString::fromStdString(survey.chosen().name), QString::fromStdString(survey.reason)));
}

void RunToolBar::refresh() {
  const bool training = run_.state() == State::Training;
  train_->setEnabled(run_.state() != State::Starting);
  pause_->setText(run_.canResume() ? tr("Resume") : tr("Pause"));
  pause_->setEnabled(training || run_.canResume());
  step_->setEnabled(run_.state() != State::Starting && run_.state() != State::Following);
  stop_->setEnabled(training || run_.state() == State::Paused);
  train_->setIcon(iconOf(Symbol::Play));
  pause_->setIcon(iconOf(run_.canResume() ? Symbol::Resume : Symbol::Pause));
  step_->setIcon(iconOf(Symbol::Step));
  stop_->setIcon(iconOf(Symbol::Stop));
}

}  // namespace kiln::ui

#include "ui/window/run_toolbar.h"

#include <QAbstractItemView>
#include <QToolButton>

#include "ui/widgets/icons.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

RunToolBar::RunToolBar(RunCommands& commands, Devices& devices, QWidget* middle)
    : commands_(commands),
      devices_(devices),
      next_(named(primary(button({}, this, [this] { commands_.next()->trigger(); })), "runButton")),
      stop_(iconButton(Symbol::Stop, tr("Stop, and keep a checkpoint"), this,
                       [this] { commands_.stopAction()->trigger(); })),
      again_(iconButton(Symbol::Back, tr("Start over…"), this, [this] { commands_.trainAction()->trigger(); })),
      device_(choiceBox("device", tr("Device"), {})) {
  setObjectName("runBar");
  next_->setFixedWidth(100);
  next_->setIconSize({13, 13});
  device_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  device_->setMaximumWidth(240);
  setLayout(row({next_, stop_, again_, middle, stretch, {device_, 100}}, 6));
  layout()->setContentsMargins(10, 0, 10, 1);
  connect(device_, &QComboBox::activated, this, &RunToolBar::chooseDevice);
  connect(&devices, &Devices::changed, this, &RunToolBar::listDevices);
  connect(&commands, &RunCommands::changed, this, &RunToolBar::refresh);
  listDevices();
  refresh();
}

void RunToolBar::listDevices() {
  const DeviceSurvey& survey = devices_.survey();
  const auto shortName = [](const DeviceInfo& device) {
    return QString::fromStdString(device.name).section(',', 0, 0).section(" (", 0, 0);
  };
  device_->clear();
  device_->addItem(survey.devices.empty() ? tr("Auto") : tr("Auto: %1").arg(shortName(survey.chosen())), "auto");
  for (const DeviceInfo& device : survey.devices)
    device_->addItem(shortName(device), QString::fromStdString(device.id));
  device_->insertSeparator(device_->count());
  device_->addItem(tr("Devices…"));
  device_->view()->setMinimumWidth(device_->view()->sizeHintForColumn(0) + 24);
  device_->setCurrentIndex(device_->findData(devices_.choice()));
  if (!survey.devices.empty())
    device_->setToolTip(tr("The device of the next run. Auto takes %1, because %2.")
                            .arg(QString::fromStdString(survey.chosen().name), QString::fromStdString(survey.reason)));
}

void RunToolBar::chooseDevice() {
  if (device_->currentData().isValid()) {
    devices_.choose(device_->currentData().toString());
    return;
  }
  device_->setCurrentIndex(device_->findData(devices_.choice()));
  Q_EMIT devicesAsked();
}

void RunToolBar::refresh() {
  const QAction* next = commands_.next();
  next_->setText(next->text());
  next_->setEnabled(next->isEnabled());
  next_->setIcon(iconOf(next->text() == RunCommands::tr("Pause") ? Symbol::Pause : Symbol::Play, true));
  next_->setToolTip(QString("%1 (%2)").arg(next->text(), next->shortcut().toString(QKeySequence::NativeText)));
  stop_->setEnabled(commands_.stopAction()->isEnabled());
  again_->setEnabled(next != commands_.trainAction() && commands_.trainAction()->isEnabled());
}

}  // namespace kiln::ui

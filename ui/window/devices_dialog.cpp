#include "ui/window/devices_dialog.h"

#include <QHeaderView>
#include <QTableWidget>

#include <cmath>

#include "engine/base/text.h"
#include "engine/bench/benchmark.h"
#include "engine/train/timing.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

constexpr int firstResultColumn = 3;

double relativeDistance(const Array& values, const Array& reference) {
  double distance = 0;
  double size = 0;
  for (int64_t i = 0; i < values.size(); ++i) {
    distance += std::pow(values.at(i) - reference.at(i), 2);
    size += std::pow(reference.at(i), 2);
  }
  return distance == 0 ? 0 : std::sqrt(distance / size);
}

/// For each device, the texts of its result columns, or one that says why there are none. The first is the reference.
std::vector<QStringList> tryDevices(const Experiment& experiment, const std::vector<DeviceInfo>& devices,
                                    const DeviceAccess& access) {
  std::vector<QStringList> results;
  std::optional<std::pair<double, Array>> reference;
  for (const DeviceInfo& device : devices) {
    try {
      const std::unique_ptr<Task> task = makeTask(experiment, access.open(device.id, 0));
      const auto [loss, gradient] = task->lossAndGradient(1);
      QStringList& cells = results.emplace_back();
      cells << QString::fromStdString(formatDuration(secondsPerStep(*task, experiment.train, 0.5)))
            << QString::number(loss, 'g', 7);
      if (reference)
        cells << shortNumber(std::abs(loss / reference->first - 1))
              << shortNumber(relativeDistance(gradient, reference->second));
      else
        cells << QObject::tr("reference") << QObject::tr("reference");
      if (!reference) reference = {loss, gradient};
    } catch (const std::exception& error) {
      results.resize(&device - devices.data());
      results.push_back({sentence(error.what())});
    }
  }
  return results;
}

}  // namespace

DevicesDialog::DevicesDialog(const Document& document, const Devices& devices, const RunController& run,
                             QWidget* parent)
    : QDialog(parent),
      document_(document),
      devices_(devices),
      run_(run),
      table_(named(new QTableWidget(0, 7), "deviceTable")),
      reason_(styledLabel("muted", tr("Looking for devices…"))),
      note_(styledLabel("muted")),
      compare_(named(primary(button(tr("Time and compare"), this, [this] { compare(); })), "compareDevices")),
      trials_([this](const std::vector<QStringList>& results) { showResults(results); }) {
  table_->setAccessibleName(tr("Devices"));
  table_->setHorizontalHeaderLabels({tr("Device"), tr("Kind"), tr("Memory"), tr("Iteration"), tr("First loss"),
                                     tr("Loss differs"), tr("Gradient differs")});
  table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table_->setSelectionMode(QAbstractItemView::NoSelection);
  table_->setTabKeyNavigation(false);
  table_->setShowGrid(false);
  table_->setFrameShape(QFrame::NoFrame);
  table_->verticalHeader()->hide();
  table_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  table_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  table_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
  setWindowTitle(tr("Devices"));
  setAttribute(Qt::WA_DeleteOnClose);
  setLayout(column(
      {reason_, table_, stretch, row({compare_, {note_, 1}, button(tr("Close"), this, [this] { reject(); })}, 12)}));
  layout()->setContentsMargins(14, 14, 14, 14);
  resize(900, 200);
  connect(&devices, &Devices::changed, this, &DevicesDialog::listDevices);
  connect(&document, &Document::reviewed, this, &DevicesDialog::updateButton);
  connect(&run, &RunController::stateChanged, this, &DevicesDialog::updateButton);
  listDevices();
  updateButton();
}

void DevicesDialog::listDevices() {
  const DeviceSurvey& survey = devices_.survey();
  if (survey.devices.empty()) return;
  reason_->setText(tr("Auto takes %1, because %2.")
                       .arg(QString::fromStdString(survey.chosen().name), QString::fromStdString(survey.reason)));
  table_->setRowCount(countOf(survey.devices));
  for (int line = 0; line < table_->rowCount(); ++line) {
    const DeviceInfo& device = survey.devices[line];
    const QStringList cells{
        QString::fromStdString(device.name),
        QStringList{tr("CPU"), tr("Vulkan GPU"), tr("Vulkan, software")}.at(static_cast<int>(device.kind)),
        QString::fromStdString(formatBytes(device.memoryBytes))};
    for (int i = 0; i < cells.size(); ++i) table_->setItem(line, i, new QTableWidgetItem(cells[i]));
  }
  table_->setFixedHeight(table_->horizontalHeader()->sizeHint().height() + table_->verticalHeader()->length() + 6);
  updateButton();
}

void DevicesDialog::updateButton() {
  const bool sound = document_.review().problems.empty();
  const bool busy = run_.state() == RunController::State::Training;
  compare_->setEnabled(sound && !busy && !trials_.busy() && table_->rowCount() > 0);
  note_->setText(trials_.busy() ? tr("Running the experiment on each device…")
                 : !sound       ? tr("The experiment has problems to fix first.")
                 : busy         ? tr("Pause the run first: it would spoil the timings.")
                                : tr("Runs the current experiment on each device. Differences are relative to the CPU; "
                                             "rounding explains up to about 0.001."));
}

void DevicesDialog::compare() {
  trials_.request([experiment = document_.experiment(), devices = devices_.survey().devices,
                   access = devices_.access()] { return tryDevices(experiment, devices, access); });
  updateButton();
}

void DevicesDialog::showResults(const std::vector<QStringList>& results) {
  table_->clearSpans();
  const int columns = table_->columnCount() - firstResultColumn;
  for (int line = 0; line < countOf(results); ++line) {
    for (int i = 0; i < columns; ++i) {
      auto* item = new QTableWidgetItem(results[line].value(i));
      item->setToolTip(plainToolTip(item->text()));
      table_->setItem(line, firstResultColumn + i, item);
    }
    if (results[line].size() == 1) table_->setSpan(line, firstResultColumn, 1, columns);
  }
  updateButton();
}

}  // namespace kiln::ui

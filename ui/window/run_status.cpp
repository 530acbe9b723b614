#include "ui/window/run_status.h"

#include <QProgressBar>

#include "engine/base/memory.h"
#include "engine/base/text.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

using State = RunController::State;

RunStatusBar::RunStatusBar(RunController& run)
    : run_(run),
      model_(choiceBox("shownModel", tr("The model that is shown, played and exported"), {"", ""})),
      text_(named(styledLabel("muted"), "status")),
      progress_(new QProgressBar) {
  setSizeGripEnabled(false);
  setContentsMargins(8, 0, 10, 2);
  text_->setWordWrap(false);
  text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  progress_->setFixedSize(180, 6);
  progress_->setTextVisible(false);
  progress_->setAccessibleName(tr("Progress of the run"));
  addWidget(text_, 1);
  addPermanentWidget(progress_);
  addPermanentWidget(model_);
  model_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  model_->setToolTip(tr("This model is shown, played and exported. While the run trains, it is the latest."));
  connect(model_, &QComboBox::activated, this, [this](int index) {
    run_.show(static_cast<ModelChoice>(index));
    showModelChoice();
  });
  connect(&run, &RunController::progressed, this, &RunStatusBar::refresh);
  refresh();
}

QStringList RunStatusBar::describeRun() const {
  const RunSummary& summary = run_.summary();
  const int planned = run_.experiment().train.iterations;
  const auto duration = [](double seconds) { return QString::fromStdString(formatDuration(seconds)); };
  if (run_.state() == State::None) return {tr("No run")};
  if (run_.state() == State::Starting) return {tr("Starting…")};
  if (run_.state() == State::Ended) {
    return {tr("%1 after %2 iterations in %3")
                .arg(sentence(statusName(summary.status)).chopped(1), shortNumber(summary.iterations),
                     duration(summary.seconds)),
            QString::fromStdString(summary.device)};
  }
  QStringList parts{tr("Iteration %1 of %2").arg(shortNumber(summary.iterations), shortNumber(planned))};
  if (run_.state() != State::Training)
    parts.prepend(run_.state() == State::Paused ? tr("Paused") : tr("Another program is training"));
  if (summary.seconds > 0) {
    const double pace = summary.iterations / summary.seconds;
    parts << tr("%1 /s").arg(shortNumber(pace))
          << tr("%1 left").arg(duration(std::max(0, planned - summary.iterations) / pace));
  }
  QString device = QString::fromStdString(summary.device);
  if (!run_.deviceReason().isEmpty() && run_.task().device.kind == DeviceInfo::Kind::Cpu)
    device = tr("%1, because %2").arg(device, run_.deviceReason());
  return parts << QString::fromStdString(formatBytes(residentBytes())) << device;
}

void RunStatusBar::showModelChoice() {
  const ModelName& shown = run_.snapshot().name;
  model_->setVisible(run_.snapshot().model != nullptr);
  model_->setEnabled(run_.state() != State::Training);
  model_->setItemText(static_cast<int>(ModelChoice::Best), tr("Best model"));
  model_->setItemText(static_cast<int>(ModelChoice::Latest), tr("Latest model"));
  model_->setCurrentIndex(static_cast<int>(shown.choice));
  model_->setItemText(model_->currentIndex(), sentence(shown.text()).chopped(1));
}

void RunStatusBar::refresh() {
  showModelChoice();
  text_->setText(describeRun().join("  ·  "));
  text_->setToolTip(plainToolTip(QString::fromStdString(run_.folder())));
  progress_->setVisible(run_.state() != State::None && run_.state() != State::Ended);
  progress_->setMaximum(run_.experiment().train.iterations);
  progress_->setValue(run_.summary().iterations);
}

}  // namespace kiln::ui

#include "ui/window/subject_strip.h"

#include <QAbstractItemView>
#include <QProgressBar>

#include <ranges>

#include "engine/base/memory.h"
#include "engine/base/text.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

SubjectStrip::SubjectStrip(const Document& document, RunController& run)
    : document_(document),
      run_(run),
      name_(named(new LineLabel("heading"), "subject")),
      text_(named(new LineLabel("muted"), "status")),
      changes_(named(new LineLabel("advice"), "changes")),
      progress_(new QProgressBar),
      model_(choiceBox("shownModel", tr("Showing"), {})) {
  setObjectName("strip");
  name_->setMaximumWidth(220);
  text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  progress_->setFixedSize(80, 6);
  progress_->setTextVisible(false);
  progress_->setAccessibleName(tr("Progress of the run"));
  model_->setFixedWidth(196);
  model_->setToolTip(tr("This model is shown, played and exported."));
  setLayout(row({name_, {text_, 1}, progress_, changes_, labelled(model_)}, 10));
  layout()->setContentsMargins(12, 3, 10, 4);
  connect(model_, &QComboBox::activated, this, [this](int index) {
    run_.show(static_cast<ModelChoice>(std::min(index, static_cast<int>(ModelChoice::Kept))),
              model_->currentData().toInt());
  });
  connect(&run, &RunController::progressed, this, &SubjectStrip::showRun);
  connect(&run, &RunController::stateChanged, this, &SubjectStrip::showChanges);
  showRun();
  showChanges();
}

QStringList SubjectStrip::describeProgress() const {
  using enum RunController::State;
  const RunSummary& summary = run_.summary();
  const int planned = run_.experiment().train.iterations;
  const auto duration = [](double seconds) { return QString::fromStdString(formatDuration(seconds)); };
  if (run_.state() == Starting) return {tr("starting…")};
  if (run_.state() == Ended) {
    const QString status =
        summary.status == RunStatus::Interrupted ? tr("stopped") : QString::fromStdString(statusName(summary.status));
    return {tr("%1 after %2 iterations in %3").arg(status, shortNumber(summary.iterations), duration(summary.seconds))};
  }
  QStringList parts{tr("iteration %1 of %2").arg(shortNumber(summary.iterations), shortNumber(planned))};
  if (run_.state() != Training)
    parts.prepend(run_.state() == Paused ? tr("paused") : tr("another program is training"));
  if (summary.seconds == 0) return parts;
  const double pace = summary.iterations / summary.seconds;
  const bool mayEndEarly = !run_.experiment().learnsFromData() && run_.experiment().train.stopWhenSolved;
  return parts << (mayEndEarly ? tr("at most %1 left") : tr("about %1 left"))
                      .arg(duration(std::max(0, planned - summary.iterations) / pace));
}

QStringList SubjectStrip::describeRun() const {
  if (run_.state() == RunController::State::None) return {tr("Press Train, or open a run or a model.")};
  if (run_.state() == RunController::State::ModelFile)
    return {QString::fromStdString(run_.experiment().family->about().label), run_.modelName()};
  QString device = QString::fromStdString(run_.summary().device);
  if (!run_.deviceReason().isEmpty() && run_.task().device.kind == DeviceInfo::Kind::Cpu && run_.isLive())
    device = tr("%1, because %2").arg(device, run_.deviceReason());
  QStringList parts = QStringList{tr("seed %1").arg(run_.experiment().train.seed)} + describeProgress();
  if (!device.isEmpty()) parts << device;
  return parts;
}

void SubjectStrip::showModels() {
  const Snapshot& snapshot = run_.snapshot();
  const bool isFile = run_.state() == RunController::State::ModelFile;
  model_->setEnabled(snapshot.model && !isFile);
  if (model_->view()->isVisible()) return;
  const auto nameOf = [&](ModelChoice choice, int iteration, const Mending& mending) {
    const bool isShown = choice == snapshot.name.choice && choice != ModelChoice::Kept;
    const QString name = QStringList{tr("Best"), tr("Latest"), tr("Checkpoint")}.at(static_cast<int>(choice)) + ", " +
                         shortNumber(isShown ? snapshot.name.iteration : iteration);
    return (isShown ? snapshot.name.mending : mending).gates > 0 ? tr("%1, mended").arg(name) : name;
  };
  const RunSummary& summary = run_.summary();
  model_->clear();
  if (!model_->isEnabled()) {
    model_->addItem(!isFile                           ? tr("No model")
                    : snapshot.name.mending.gates > 0 ? tr("The file's model, mended")
                                                      : tr("The file's model"));
    return;
  }
  model_->addItem(nameOf(ModelChoice::Best, summary.bestIteration, summary.mending));
  model_->addItem(nameOf(ModelChoice::Latest, summary.iterations, {}));
  for (const int iteration : std::views::reverse(snapshot.kept))
    model_->addItem(nameOf(ModelChoice::Kept, iteration, {}), iteration);
  model_->setCurrentIndex(snapshot.name.choice == ModelChoice::Kept ? model_->findData(snapshot.name.iteration)
                                                                    : static_cast<int>(snapshot.name.choice));
}

void SubjectStrip::showRun() {
  const bool none = run_.state() == RunController::State::None;
  name_->setText(none ? tr("No run") : QString::fromStdString(run_.experiment().name));
  name_->setToolTip(none ? QString() : plainToolTip(QString::fromStdString(run_.folder())));
  text_->setText(describeRun().join("  ·  "));
  if (run_.summary().seconds > 0) {
    text_->setToolTip(tr("%1 iterations a second. Kiln holds %2 of memory.")
                          .arg(shortNumber(run_.summary().iterations / run_.summary().seconds),
                               QString::fromStdString(formatBytes(residentBytes()))));
  }
  progress_->setVisible(run_.isLive() || run_.state() == RunController::State::Following);
  progress_->setMaximum(run_.experiment().train.iterations);
  progress_->setValue(run_.summary().iterations);
  showModels();
}

void SubjectStrip::showChanges() {
  QStringList lines;
  if (run_.state() != RunController::State::None && run_.isApart()) {
    lines << tr("Design and the settings show “%1”.").arg(QString::fromStdString(document_.experiment().name));
  } else if (run_.state() != RunController::State::None) {
    for (const Difference& change : run_.changes()) lines << QString::fromStdString(change.text);
  }
  changes_->setText(run_.isApart() ? tr("The settings are of another experiment") : tr("The settings differ"));
  changes_->setToolTip(plainToolTip(lines.join('\n')));
  changes_->setVisible(!lines.isEmpty());
}

}  // namespace kiln::ui

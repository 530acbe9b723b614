#include "ui/workspaces/design/design_workspace.h"

#include <QPushButton>

#include "engine/base/text.h"
#include "ui/figures/data_figures.h"
#include "ui/gates/model_editor.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"
#include "ui/workspaces/design/stack_editor.h"
#include "ui/workspaces/design/target_editor.h"

namespace kiln::ui {

DesignWorkspace::DesignWorkspace(Document& document, const Devices& devices, const RunController& run)
    : document_(document),
      devices_(devices),
      run_(run),
      readiness_(new Tile("readiness")),
      size_(new Tile("size")),
      time_(new Tile("time")),
      preview_(new FigureView("dataPreview", tr("Data"), tr("Import a table, a set of series or a folder of sounds."))),
      balance_(new FigureView("dataBalance", tr("Balance"), {})),
      automatonParts_{new TargetEditor(document), new ModelEditor(document)},
      dataParts_{preview_, balance_, new StackEditor(document)},
      timing_([this](const std::pair<QString, QString>& words) {
        if (!settle_.isActive() && document_.review().problems.empty()) time_->set(words.first, words.second);
      }) {
  QBoxLayout* facts = column({{readiness_, 4}, {size_, 3}, {time_, 3}});
  for (Tile* tile : {readiness_, size_, time_}) tile->setFixedWidth(290);
  preview_->setFooter(row({named(button(tr("Import data…"), this, [this] { Q_EMIT importAsked(false); }), "importData"),
                           button(tr("Import sounds…"), this, [this] { Q_EMIT importAsked(true); }), stretch}));
  fillPage(this, column({{row({{automatonParts_[0], 1}, {preview_, 3}, {balance_, 2}, facts}), 6},
                         {automatonParts_[1], 5},
                         {dataParts_[2], 5}}));
  const auto adapt = [this] {
    const bool data = document_.experiment().learnsFromData();
    automatonParts_[0]->setVisible(!data);
    automatonParts_[1]->setVisible(ModelEditor::edits(document_.experiment()));
    for (QWidget* part : dataParts_) part->setVisible(data);
  };
  connect(&document, &Document::changed, this, adapt);
  adapt();
  settle_.setSingleShot(true);
  settle_.setInterval(400);
  connect(&settle_, &QTimer::timeout, this, &DesignWorkspace::measure);
  connect(&document, &Document::reviewed, this, &DesignWorkspace::refresh);
  connect(&devices, &Devices::changed, this, &DesignWorkspace::refresh);
  connect(&run, &RunController::stateChanged, this, &DesignWorkspace::refresh);
}

void DesignWorkspace::showEvent(QShowEvent* /*event*/) { refresh(); }

void DesignWorkspace::showAutomatonFacts() {
  const auto& goal = document_.review().material.goal;
  QStringList notes;
  for (const std::string& note : goal ? goal->notes() : std::vector<std::string>()) notes << sentence(note);
  if (notes.isEmpty()) {
    notes
        << tr("It will learn to reach the target by step %1, each cell seeing only its neighbours. Press Train, or F5.")
               .arg(document_.experiment().automaton.task.steps);
  }
  readiness_->set(tr("Ready to train"), notes.join(' '), "good");
}

void DesignWorkspace::showSize() {
  const Review& review = document_.review();
  const Assessment& model = review.assessment;
  if (model.size == 0) {
    size_->set(tr("Size"), tr("It is known once nothing is left to fix."));
    return;
  }
  const QString memory =
      tr("Training takes about %1 of memory.").arg(QString::fromStdString(formatBytes(review.trainingBytes)));
  size_->set(shortNumber(static_cast<double>(model.size)) + " " + QString::fromStdString(model.unit),
             model.detail.empty() ? memory : sentence(model.detail) + " " + memory);
}

void DesignWorkspace::showDataFacts() {
  const Review& review = document_.review();
  preview_->setFigure(review.material.data ? dataPreview(*review.material.data) : nullptr);
  balance_->setFigure(review.material.data ? dataBalance(*review.material.data) : nullptr);
  readiness_->set(tr("Ready to train"), review.material.data ? sentence(review.material.data->description()) : "",
                  "good");
}

void DesignWorkspace::refresh() {
  if (!isVisible()) return;
  const Review& review = document_.review();
  if (document_.experiment().learnsFromData())
    showDataFacts();
  else
    showAutomatonFacts();
  showSize();
  if (!review.problems.empty()) {
    readiness_->set(
        review.problems.size() == 1 ? tr("One thing to fix") : tr("%1 things to fix").arg(review.problems.size()),
        sentence(review.problems[0].message), "bad");
  } else if (!review.assessment.advice.empty()) {
    readiness_->set(tr("Unlikely to work"), sentence(review.assessment.advice[0].message), "warn");
  }
  const bool measurable = review.problems.empty() && !run_.isLive();
  time_->set(tr("Time"), measurable      ? tr("Measuring…")
                         : run_.isLive() ? tr("It is measured when no run is going on.")
                                         : tr("It is measured once nothing is left to fix."));
  if (measurable)
    settle_.start();
  else
    settle_.stop();
}

void DesignWorkspace::measure() {
  if (!isVisible() || !document_.reviewIsCurrent()) return;
  timing_.request([experiment = document_.experiment(),
                   device = devices_.opener(document_.experiment())]() -> std::pair<QString, QString> {
    try {
      const double seconds = estimateStepSeconds(experiment, device());
      return {tr("About %1").arg(QString::fromStdString(formatDuration(seconds * experiment.train.iterations))),
              tr("For all %1 iterations, at %2 each.")
                  .arg(shortNumber(experiment.train.iterations), QString::fromStdString(formatDuration(seconds)))};
    } catch (const std::exception& error) {
      return {tr("Time unknown"), sentence(error.what())};
    }
  });
}

}  // namespace kiln::ui

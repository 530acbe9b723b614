#include "ui/workspaces/design/design_workspace.h"

#include <QPushButton>

#include "engine/base/text.h"
#include "engine/experiment/picture_recipes.h"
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
      preview_(new FigureView("dataPreview", tr("Data"),
                              tr("Import a table, a set of series, or a folder of sounds or pictures."))),
      balance_(new FigureView("dataBalance", tr("Balance"), {})),
      target_(new TargetEditor(document)),
      layers_(new ModelEditor(document)),
      stack_(new StackEditor(document)),
      timing_([this](const std::pair<QString, QString>& words) {
        if (!settle_.isActive() && document_.review().problems.empty()) time_->set(words.first, words.second);
      }) {
  for (Tile* tile : {readiness_, size_, time_}) tile->makePlain();
  QFrame* facts = card(column({scrolled(widgetOf(column({readiness_, time_, size_, stretch}, 10)))}));
  facts->setFixedWidth(216);
  facts->layout()->setContentsMargins(12, 9, 4, 6);
  preview_->setFooter(row({named(button(tr("Import data…"), this, [this] { Q_EMIT importAsked(false); }), "importData"),
                           button(tr("Folder…"), this, [this] { Q_EMIT importAsked(true); }), stretch}));
  fillPage(this, column({{row({{target_, 1}, {preview_, 4}, {balance_, 3}, facts}), 5}, {layers_, 3}, {stack_, 3}}));
  connect(&document, &Document::changed, this, &DesignWorkspace::showParts);
  showParts();

  settle_.setSingleShot(true);
  settle_.setInterval(400);
  connect(&settle_, &QTimer::timeout, this, &DesignWorkspace::measure);
  connect(&document, &Document::reviewed, this, &DesignWorkspace::refresh);
  connect(&devices, &Devices::changed, this, &DesignWorkspace::refresh);
  connect(&run, &RunController::stateChanged, this, &DesignWorkspace::refresh);
}

void DesignWorkspace::showEvent(QShowEvent* /*event*/) { refresh(); }

void DesignWorkspace::showParts() {
  const bool data = document_.experiment().learnsFromData();
  target_->setVisible(!data);
  preview_->setVisible(data);
  balance_->setVisible(data);
  layers_->setVisible(ModelEditor::edits(document_.experiment()));
  stack_->setVisible(!ModelEditor::edits(document_.experiment()));
}

void DesignWorkspace::showAutomatonFacts() {
  const Experiment& experiment = document_.experiment();
  const automata::TaskSettings& task = experiment.automaton.task;
  const auto& offer = experiment.family->about().pictureOffer;
  QStringList notes;
  if (offer && learnsPicture(experiment))
    notes << QString::fromStdString(offer->promises.at(static_cast<size_t>(task.behaviour)));
  else
    notes << tr("It will learn to reach the target by step %1, each cell seeing only its neighbours.").arg(task.steps);
  const auto& goal = document_.review().material.goal;
  for (const std::string& note : goal ? goal->notes() : std::vector<std::string>()) notes << sentence(note);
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
      const bool mayEndEarly = !experiment.learnsFromData() && experiment.train.stopWhenSolved;
      return {(mayEndEarly ? tr("At most %1") : tr("About %1"))
                  .arg(QString::fromStdString(formatDuration(seconds * experiment.train.iterations))),
              (mayEndEarly ? tr("It stops once solved, which most often takes a small part of its %1 iterations of %2.")
                           : tr("For all %1 iterations, at %2 each."))
                  .arg(shortNumber(experiment.train.iterations), QString::fromStdString(formatDuration(seconds)))};
    } catch (const std::exception& error) {
      return {tr("Time unknown"), sentence(error.what())};
    }
  });
}

}  // namespace kiln::ui

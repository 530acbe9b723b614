#include "ui/workspaces/train/verdict_panel.h"

#include <QMenu>

#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

const char* roleOf(Verdict::State state) {
  using enum Verdict::State;
  if (state == Solved) return "good";
  if (state == Diverged) return "bad";
  return state == Starting || state == Learning || state == Stopped ? "heading" : "warn";
}

}  // namespace

VerdictPanel::VerdictPanel(const char* id, const RunController& run, const Links& links)
    : run_(run),
      tile_(new Tile(id)),
      play_(named(primary(button(tr("Play with it"), links.play)), QString(id) + ".play")),
      circuit_(named(button(tr("Circuit"), links.circuit), QString(id) + ".circuit")),
      export_(named(new QPushButton(tr("Export")), QString(id) + ".export")) {
  setRole(this, "card");
  setFixedWidth(204);
  tile_->makePlain();
  export_->setMenu(new QMenu(this));
  export_->menu()->addActions({links.exportGif, links.exportPage, links.exportStrip, links.exportModel});
  QBoxLayout* buttons = column({play_, row({circuit_, export_}, 6)}, 6);
  for (size_t index = 0; index < remedyButtons_.size(); ++index) {
    remedyButtons_.at(index) = named(
        button({}, this, [this, index, apply = links.applyRemedy] { apply(Verdict::Remedy(remedies_.at(index))); }),
        QString("%1.remedy%2").arg(id).arg(index));
    buttons->insertWidget(static_cast<int>(index), remedyButtons_.at(index));
  }
  buttons->setContentsMargins(0, 0, 6, 0);
  setLayout(column({{scrolled(tile_), 1}, buttons}, 6));
  layout()->setContentsMargins(12, 9, 4, 10);
}

Verdict VerdictPanel::verdict() const {
  using enum Verdict::State;
  const auto text = [](const QString& words) { return words.toStdString(); };
  if (run_.state() == RunController::State::None)
    return {Starting, text(tr("No run yet")), text(tr("Press Train, or open a run folder."))};
  if (run_.state() == RunController::State::ModelFile)
    return {Stopped, text(tr("A trained model")),
            text(tr("Its file has no history. Change the settings as you like, and press Train to make another."))};
  return run_.experiment().family->diagnose(run_.evidence());
}

void VerdictPanel::refresh() {
  const Verdict now = verdict();
  tile_->set(QString::fromStdString(now.title), QString::fromStdString(now.advice), roleOf(now.state));
  remedies_ = run_.followsDocument() ? now.remedies : std::vector<Verdict::Remedy>();
  for (size_t index = 0; index < remedyButtons_.size(); ++index) {
    if (index < remedies_.size()) remedyButtons_.at(index)->setText(QString::fromStdString(remedies_[index].label));
    remedyButtons_.at(index)->setVisible(index < remedies_.size());
  }
  const bool hasResult = run_.snapshot().model && !run_.isLive() && remedies_.empty();
  play_->setText(run_.experiment().learnsFromData() ? tr("See its answers") : tr("Play with it"));
  play_->setVisible(hasResult);
  circuit_->setVisible(hasResult && circuit_->isEnabled());
  export_->setVisible(hasResult);
}

}  // namespace kiln::ui

#include "ui/workspaces/play/play_workspace.h"

#include "ui/figures/grid_figure.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"
#include "ui/widgets/world_view.h"
#include "ui/workspaces/play/transport.h"
#include "ui/workspaces/play/trials_panel.h"
#include "ui/workspaces/play/world_settings.h"

namespace kiln::ui {

PlayWorkspace::PlayWorkspace(PlayController& play, const RunController& run, const Links& links)
    : play_(play),
      run_(run),
      view_(new WorldView(play)),
      target_(new FigureView("playTarget", tr("Target"), {})),
      error_(named(styledLabel("problem"), "playError")),
      why_(styledLabel("muted")),
      stay_(named(button(tr("Train it to stay"), this, links.trainToStay), "trainToStay")),
      growing_(named(card(column({styledLabel("heading", tr("It only grows")), why_, stay_}, 4)), "onlyGrows")) {
  auto* trials = new TrialsPanel(play);
  QBoxLayout* settings = column({new WorldSettings(play, *view_), trials->makeButtons(), stretch}, 8);
  settings->setContentsMargins(0, 0, 6, 0);
  QFrame* left = card(column({scrolled(widgetOf(settings))}));
  left->layout()->setContentsMargins(12, 9, 4, 6);
  left->setFixedWidth(226);
  left->setStyleSheet("QPushButton { padding: 4px 4px; }");

  QFrame* sharing = card(column(
      {styledLabel("heading", tr("Save it as")),
       row({named(button(tr("GIF…"), links.exportGif), "shareGif"),
            named(button(tr("Web page…"), links.exportPage), "sharePage")},
           4),
       row({named(button(tr("Figure…"), links.exportStrip), "shareStrip"), button(tr("Model…"), links.exportModel)},
           4)},
      4));
  target_->setMaximumHeight(260);
  QWidget* right = widgetOf(column({{target_, 100}, growing_, {trials, 100}, sharing, stretch}));
  right->setFixedWidth(216);

  view_->setFooter(column({error_, new Transport(play, *view_)}, 4));
  setFocusProxy(view_);
  fillPage(this, row({left, {view_, 1}, right}));
  connect(&play, &PlayController::changed, this, &PlayWorkspace::refresh);
  connect(&run, &RunController::progressed, this, &PlayWorkspace::refresh);
}

void PlayWorkspace::paste() { view_->paste(); }

void PlayWorkspace::showEvent(QShowEvent* /*event*/) {
  play_.setWatched(this, true);
  refresh();
}

void PlayWorkspace::hideEvent(QHideEvent* /*event*/) { play_.setWatched(this, false); }

void PlayWorkspace::showTarget() {
  const automata::World* world = play_.world().get();
  const auto goal = world && world->target ? play_.goal() : nullptr;
  const std::pair wanted(goal, goal ? world->wrongCells() : std::nullopt);
  target_->setVisible(goal && !play_.trial());
  if (std::exchange(shownTarget_, wanted) == wanted || !goal) return;
  const std::optional<int64_t> wrong = wanted.second;
  const QString count = !wrong       ? tr("not turned")
                        : wrong == 1 ? tr("1 cell is wrong")
                                     : tr("%1 cells are wrong").arg(shortNumber(static_cast<double>(*wrong)));
  const Array pattern = goal->patternOn(goal->task().height, goal->task().width).value_or(Array());
  target_->setFigure(std::make_shared<GridFigure>(
      tr("Target"), std::vector<GridFigure::Panel>{{count, pattern, {}, goal->palette()}}));
}

void PlayWorkspace::refresh() {
  if (!isVisible()) return;
  view_->setName(run_.state() == RunController::State::ModelFile
                     ? run_.modelName()
                     : QString::fromStdString(run_.experiment().name) + ", " + run_.modelName());
  error_->setText(play_.error());
  error_->setVisible(!play_.error().isEmpty());
  showTarget();
  growing_->setVisible(play_.onlyGrows() && play_.world() && !play_.trial());
  if (play_.world())
    why_->setText(
        tr("Nothing asked it to last beyond step %1, so it starts again there.").arg(play_.world()->rule->steps));
  stay_->setVisible(run_.followsDocument());
}

}  // namespace kiln::ui

#include "ui/workspaces/play/trials_panel.h"

#include "engine/automata/trials.h"
#include "ui/figures/grid_figure.h"
#include "ui/plots/chart.h"
#include "ui/plots/figure_view.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

using namespace automata;

TrialsPanel::TrialsPanel(const PlayController& play)
    : play_(play),
      curve_(new FigureView("trialCurve", tr("Trial curve"), {})),
      film_(new FigureView("film", tr("Film"), {})),
      note_(styledLabel("muted")),
      jobs_([this](const Outcome& outcome) { present(outcome); }) {
  setLayout(row({{curve_, 2}, {film_, 3}}));
  setFixedHeight(190);
  hide();
}

QLayout* TrialsPanel::makeButtons() {
  auto* grid = new QGridLayout;
  grid->setSpacing(4);
  const QStringList names{tr("4× wider"), tr("10× longer"), tr("Asynchronous"), tr("Dead hole"), tr("Damage")};
  for (int index = 0; index < names.size(); ++index) {
    QPushButton* added =
        named(button(names[index], this,
                     [this, index, name = names[index]] {
                       if (!play_.goal() || !play_.world()) return;
                       start([=, rule = play_.world()->rule, goal = play_.goal(), open = play_.openCpu()] {
                         Device cpu = open();
                         Playground playground(cpu, 1);
                         playground.restart(rule, {});
                         TrialRun run(static_cast<Trial>(index), goal, playground);
                         while (run.advance()) continue;
                         TrialResult result = run.result();
                         ChartData chart{.title = tr("Trial: %1").arg(name.toLower()),
                                         .xLabel = tr("step"),
                                         .yLabel = tr("% wrong"),
                                         .series = {{tr("% wrong"), Hue::Blue, result.wrongShare}}};
                         for (double& share : chart.series[0].y) share *= 100;
                         for (const auto& [step, text] : result.events)
                           chart.marks.push_back({static_cast<double>(step), QString::fromStdString(text)});
                         return Outcome{std::make_shared<Chart>(chart),
                                        filmStrip(chart.title, result.film.steps, std::move(result.film.frames)),
                                        {}};
                       });
                     }),
              QString("trial%1").arg(index));
    added->setEnabled(false);
    connect(&play_, &PlayController::changed, added,
            [this, added] { added->setEnabled(play_.goal() && hasTrials(*play_.goal())); });
    grid->addWidget(added, index / 2, index % 2);
  }
  QPushButton* record =
      named(button(tr("Record film"), this,
                   [this] {
                     if (!play_.world()) return;
                     start([world = play_.world(), open = play_.openCpu()] {
                       Device cpu = open();
                       Film film = recordFilm(*world, std::clamp(2 * world->rule->steps, 40, 400), cpu);
                       return Outcome{nullptr, filmStrip(tr("Rollout"), film.steps, std::move(film.frames)), {}};
                     });
                   }),
            "recordFilm");
  grid->addWidget(record, 2, 1);
  grid->addWidget(note_, 3, 0, 1, 2);
  return grid;
}

void TrialsPanel::start(const std::function<Outcome()>& job) {
  note_->setText(tr("Running…"));
  jobs_.request([job] {
    try {
      return job();
    } catch (const std::exception& error) {
      return Outcome{nullptr, nullptr, sentence(error.what())};
    }
  });
}

void TrialsPanel::present(const Outcome& outcome) {
  note_->setText(outcome.film ? tr("Right-click the film to export it as a GIF or a strip.") : outcome.error);
  curve_->setFigure(outcome.curve);
  curve_->setVisible(outcome.curve != nullptr);
  film_->setFigure(outcome.film);
  setVisible(outcome.film != nullptr);
}

}  // namespace kiln::ui

#include "ui/workspaces/start/start_page.h"

#include <QCheckBox>
#include <QDateTime>
#include <QFileInfo>
#include <QListWidget>

#include "engine/bench/review.h"
#include "engine/experiment/presets.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"
#include "ui/workspaces/start/thumbnail.h"

namespace kiln::ui {

StartPage::StartPage(const Recent& recent)
    : published_(named(new QCheckBox(tr("Use the paper's recipes")), "published")) {
  published_->setToolTip(tr("They solve far fewer seeds than Kiln's own."));
  constexpr int across = 7;
  auto* cards = new QGridLayout;
  cards->setSpacing(10);
  for (const Path& preset : presetFiles()) {
    if (preset.parent_path().filename() != "paper")
      cards->addWidget(presetCard(preset), cards->count() / across, cards->count() % across);
  }
  QBoxLayout* welcome = column(
      {styledLabel("title", "Kiln"), styledLabel("muted", tr("Train automata of logic gates, oscillators and networks. "
                                                             "Start from a preset, paint a target, or bring data."))},
      2);
  fillPage(
      this,
      column({row({{welcome, 1},
                   published_,
                   button(tr("Import data…"), this, [this] { Q_EMIT importAsked(); }),
                   named(primary(button(tr("New experiment"), this, [this] { Q_EMIT newAsked(); })), "newExperiment")},
                  16),
              {cards, 4},
              {row({recentCard(recent, Recent::Kind::Experiment), recentCard(recent, Recent::Kind::Run)}, 10), 2}},
             12));
  layout()->setContentsMargins(24, 14, 24, 12);
}

QWidget* StartPage::presetCard(const Path& preset) {
  const auto file = [this, preset, published = preset.parent_path() / "paper" / preset.filename()] {
    return QString::fromStdString(published_->isChecked() && std::filesystem::exists(published) ? published : preset);
  };
  Experiment experiment;
  try {
    experiment = loadExperiment(preset);
  } catch (const InputError& error) {
    return card(column({styledLabel("problem", sentence(error.what()))}));
  }
  const QString name = QString::fromStdString(experiment.name);
  const QString stem = QString::fromStdString(preset.stem());
  QPushButton* train =
      named(primary(button(tr("Train"), this, [this, file] { Q_EMIT trainAsked(file()); })), "train." + stem);
  QPushButton* edit = named(button(tr("Edit"), this, [this, file] { Q_EMIT openAsked(file()); }), "edit." + stem);
  train->setAccessibleName(tr("Train %1").arg(name));
  edit->setAccessibleName(tr("Edit %1").arg(name));
  QLabel* line = styledLabel("muted", QString::fromStdString(experiment.description));
  line->setAlignment(Qt::AlignTop);
  line->setFixedHeight(45);
  QFrame* made = card(column(
      {{new Thumbnail(reviewExperiment(experiment)), 1}, styledLabel("heading", name), line, row({{train, 1}, edit})},
      3));
  made->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  return made;
}

QWidget* StartPage::recentCard(const Recent& recent, Recent::Kind kind) {
  const bool runs = kind == Recent::Kind::Run;
  const QString title = runs ? tr("Recent runs") : tr("Recent experiments");
  auto* list = named(new QListWidget, runs ? "recentRuns" : "recentExperiments");
  list->setAccessibleName(title);
  list->setFrameShape(QFrame::NoFrame);
  list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  const auto fill = [list, kind, runs] {
    list->clear();
    for (const QString& path : Recent::list(kind)) {
      const QFileInfo info(path);
      auto* item = new QListWidgetItem(
          info.fileName() + "  ·  " + QLocale().toString(info.lastModified(), "d MMM, HH:mm"), list);
      item->setData(Qt::UserRole, path);
      item->setToolTip(plainToolTip(path));
    }
    if (list->count() == 0)
      (new QListWidgetItem(runs ? tr("Every run that you train is kept, and listed here.")
                                : tr("Experiments that you save are listed here."),
                           list))
          ->setFlags({});
  };
  fill();
  // Queued, because opening an entry reorders the list that is still delivering the click.
  connect(&recent, &Recent::changed, list, fill, Qt::QueuedConnection);
  connect(list, &QListWidget::itemActivated, this,
          [this](const QListWidgetItem* item) { Q_EMIT openAsked(item->data(Qt::UserRole).toString()); });
  QPushButton* browse =
      button(runs ? tr("Open run…") : tr("Open experiment…"), this, [this, kind] { Q_EMIT browseAsked(kind); });
  return card(column({row({{styledLabel("heading", title), 1}, browse}), {list, 1}}, 4));
}

}  // namespace kiln::ui

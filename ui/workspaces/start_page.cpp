#include "ui/workspaces/start_page.h"

#include <QCheckBox>
#include <QDateTime>
#include <QFileInfo>
#include <QListWidget>

#include "engine/experiment/review.h"
#include "ui/forms/widgets.h"
#include "ui/plots/grid_figure.h"

namespace kiln::ui {
namespace {

class Thumbnail final : public QWidget {
 public:
  explicit Thumbnail(Array cells) : cells_(std::move(cells)) { setMinimumSize(130, 140); }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    if (cells_.size() == 0) return;
    const int64_t across = cells_.shape()[2];
    const auto side = static_cast<int>((std::min(width(), height()) - 2) / across * across);
    const QRect place(QPoint(width() - side, height() - side) / 2, QSize(side, side));
    QPainter painter(this);
    painter.fillRect(place.adjusted(-1, -1, 1, 1), Colours::current().line);
    paintCells(painter, place, cells_);
  }

 private:
  Array cells_;
};

}  // namespace

StartPage::StartPage(const Recent& recent)
    : published_(named(new QCheckBox(tr("Use the paper's recipes")), "published")) {
  published_->setToolTip(tr("They solve far fewer seeds than Kiln's own."));
  QBoxLayout* cards = row({}, 10);
  for (size_t index = 0; index < presetFiles().size() / 2; ++index) cards->addWidget(presetCard(index), 1);
  QBoxLayout* welcome = column(
      {styledLabel("title", "Kiln"),
       styledLabel(
           "muted",
           tr("Train a cellular automaton made of logic gates. Start from a preset, or paint a target of your own."))},
      2);
  fillPage(
      this,
      column({row({{welcome, 1},
                   published_,
                   named(primary(button(tr("New experiment"), this, [this] { Q_EMIT newAsked(); })), "newExperiment")},
                  16),
              {cards, 3},
              {row({recentCard(recent, Recent::Kind::Experiment), recentCard(recent, Recent::Kind::Run)}, 10), 2}},
             12));
  layout()->setContentsMargins(24, 14, 24, 12);
}

QWidget* StartPage::presetCard(size_t index) {
  const std::vector<Path> files = presetFiles();
  const auto file = [this, own = files[index], published = files[index + files.size() / 2]] {
    return QString::fromStdString(published_->isChecked() ? published : own);
  };
  Experiment experiment;
  try {
    experiment = loadExperiment(files[index]);
  } catch (const InputError& error) {
    return card(column({styledLabel("problem", sentence(error.what()))}));
  }
  const QString name = QString::fromStdString(experiment.name);
  const QString stem = QString::fromStdString(files[index].stem());
  QPushButton* train =
      named(primary(button(tr("Train"), this, [this, file] { Q_EMIT trainAsked(file()); })), "train." + stem);
  QPushButton* edit = named(button(tr("Edit"), this, [this, file] { Q_EMIT openAsked(file()); }), "edit." + stem);
  train->setAccessibleName(tr("Train %1").arg(name));
  edit->setAccessibleName(tr("Edit %1").arg(name));
  QLabel* line = styledLabel("muted", QString::fromStdString(experiment.description));
  line->setAlignment(Qt::AlignTop);
  line->setFixedHeight(46);
  QFrame* made = card(column({{new Thumbnail(reviewExperiment(experiment).target), 1},
                              styledLabel("heading", name),
                              line,
                              row({{train, 1}, edit})},
                             5));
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
      item->setToolTip(path.toHtmlEscaped());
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

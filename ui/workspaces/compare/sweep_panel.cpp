#include "ui/workspaces/compare/sweep_panel.h"

#include <QComboBox>
#include <QDateTime>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

#include "engine/base/text.h"
#include "ui/document/file_kinds.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

SweepPanel::SweepPanel(const Document& document, SweepQueue& queue)
    : document_(document),
      queue_(queue),
      title_(styledLabel("heading")),
      seeds_(named(new QLineEdit("1..8"), "sweepSeeds")),
      outcome_(named(styledLabel("muted"), "sweepOutcome")),
      add_(named(primary(button(tr("Add to the queue"), this, [this] { enqueue(); })), "sweepAdd")),
      stop_(named(button(tr("Stop"), this, [this] { queue_.stop(); }), "sweepStop")),
      list_(named(new QListWidget, "sweepQueue")),
      checker_([this](const std::pair<QString, bool>& result) {
        outcome_->setText(result.first);
        setRole(outcome_, result.second ? "muted" : "problem");
        add_->setEnabled(result.second);
      }) {
  seeds_->setAccessibleName(tr("Seeds"));
  list_->setAccessibleName(tr("The queue"));
  list_->setFrameShape(QFrame::NoFrame);
  list_->setWordWrap(true);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  QBoxLayout* varied = column({}, 4);
  for (Axis& axis : axes_) {
    const auto number = &axis - axes_.data() + 1;
    axis = {named(new QComboBox, QString("sweepKey%1").arg(number)),
            named(new QLineEdit, QString("sweepValues%1").arg(number))};
    axis.key->setAccessibleName(tr("Setting %1 to vary").arg(number));
    axis.key->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    axis.values->setAccessibleName(tr("Its values, separated by commas"));
    axis.values->setPlaceholderText("a, b, c");
    varied->addLayout(row({{axis.key, 1}, {axis.values, 1}}, 4));
    connect(axis.values, &QLineEdit::textChanged, this, &SweepPanel::preview);
    connect(axis.key, &QComboBox::activated, this, [this, &axis] {
      Experiment experiment = document_.experiment();
      const Fields fields = describe(experiment);
      const Field* field = findField(fields, axis.key->currentData().toString().toStdString());
      axis.values->setText(QString::fromStdString(!field                             ? ""
                                                  : field->kind == Field::Kind::Flag ? "true, false"
                                                  : field->choices.empty()           ? toString(field->get())
                                                                                     : joined(field->choices, ", ")));
      preview();
    });
  }
  setRole(this, "card");
  setLayout(column({title_,
                    row({new QLabel(tr("Seeds")), {seeds_, 1}}),
                    varied,
                    outcome_,
                    add_,
                    row({{styledLabel("heading", tr("Queue")), 1}, stop_}),
                    {list_, 1}},
                   6));
  layout()->setContentsMargins(12, 8, 12, 8);
  connect(seeds_, &QLineEdit::textChanged, this, &SweepPanel::preview);
  connect(&document, &Document::reviewed, this, &SweepPanel::listKeys);
  connect(&queue, &SweepQueue::changed, this, &SweepPanel::showQueue);
  connect(list_, &QListWidget::itemActivated, this,
          [this](const QListWidgetItem* item) { Q_EMIT chosen(item->data(Qt::UserRole).toString()); });
  listKeys();
  showQueue();
}

void SweepPanel::listKeys() {
  Experiment experiment = document_.experiment();
  title_->setText(tr("Sweep of %1").arg(QString::fromStdString(experiment.name)));
  const Fields fields = describe(experiment);
  for (const Axis& axis : axes_) {
    const QVariant before = axis.key->currentData();
    axis.key->clear();
    axis.key->addItem(tr("Vary…"), "");
    for (const Field& field : fields) {
      const std::string& key = field.about.key;
      if (field.applies && key.find('.') != std::string::npos && key != "train.seed" && key != "model.kind" &&
          field.kind != Field::Kind::Pixels)
        axis.key->addItem(QString::fromStdString(field.about.label), QString::fromStdString(key));
    }
    axis.key->setCurrentIndex(std::max(0, axis.key->findData(before)));
  }
  preview();
}

std::vector<std::string> SweepPanel::variations() const {
  std::vector<std::string> all;
  for (const Axis& axis : axes_) {
    if (axis.key->currentIndex() > 0)
      all.push_back((axis.key->currentData().toString() + "=" + axis.values->text()).toStdString());
  }
  return all;
}

void SweepPanel::preview() {
  for (const Axis& axis : axes_) axis.values->setEnabled(axis.key->currentIndex() > 0);
  add_->setEnabled(false);
  checker_.request([experiment = document_.experiment(), varied = variations(),
                    seeds = seeds_->text().toStdString()]() -> std::pair<QString, bool> {
    try {
      const size_t variants = variantsOf(experiment, varied).size();
      return {tr("%1 runs, with the settings of Design and Train.").arg(variants * parseSeeds(seeds).size()), true};
    } catch (const InputError& error) {
      const Problem& first = error.problems().front();
      return {QString::fromStdString(Problem{first.key, first.message}.text()), false};
    }
  });
}

void SweepPanel::enqueue() {
  const QString name = QString::fromStdString(slug(document_.experiment().name, "sweep")) +
                       QDateTime::currentDateTime().toString("-yyyyMMdd-HHmmss");
  const Path folder = unusedPath(userDataFolder() / "sweeps" / name.toStdString());
  std::error_code ignored;  // The plan reports a folder that cannot be made.
  std::filesystem::create_directories(folder, ignored);
  queue_.add(folder, [folder, experiment = document_.experiment(), varied = variations(),
                      seeds = seeds_->text().toStdString()] {
    return Sweep::plan(folder, variantsOf(experiment, varied), parseSeeds(seeds));
  });
  Q_EMIT chosen(QString::fromStdString(folder));
}

void SweepPanel::showQueue() {
  stop_->setEnabled(queue_.busy());
  list_->clear();
  for (const SweepQueue::Entry& entry : queue_.entries()) {
    auto* item = new QListWidgetItem(QString::fromStdString(entry.folder.filename()) + "\n" + entry.state, list_);
    item->setData(Qt::UserRole, QString::fromStdString(entry.folder));
  }
  if (queue_.entries().empty()) (new QListWidgetItem(tr("Sweeps run here one after another."), list_))->setFlags({});
}

}  // namespace kiln::ui

#include "ui/workspaces/compare/compare_workspace.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>

#include <set>

#include "engine/base/numbers.h"
#include "ui/document/file_kinds.h"
#include "ui/figures/comparison_figures.h"
#include "ui/plots/text.h"
#include "ui/widgets/save_dialog.h"
#include "ui/widgets/text_table.h"
#include "ui/widgets/widgets.h"
#include "ui/workspaces/compare/sweep_panel.h"
#include "ui/workspaces/compare/task_charts.h"

namespace kiln::ui {

CompareWorkspace::CompareWorkspace(const Document& document, const Devices& devices)
    : queue_(devices),
      folder_(userDataFolder() / "runs"),
      place_(named(new LineLabel("muted"), "comparedFolder")),
      finish_(
          named(button({}, this, [this] { queue_.add(folder_, [folder = folder_] { return Sweep::open(folder); }); }),
                "finishSweep")),
      charts_(new TaskCharts),
      column_(choiceBox("comparedColumn", tr("What to plot"), {})),
      style_(choiceBox("comparedStyle", tr("How to plot it"), {tr("Median and quartiles"), tr("Each run")})),
      runs_(new TextTable("runsTable", tr("Runs"), columnInWords, true)),
      groups_(new TextTable("groupsTable", tr("Groups"), columnInWords, false)),
      tables_(new QStackedWidget),
      reader_([this](const Reading& reading) { take(reading); }) {
  auto* sweeps = new SweepPanel(document, queue_);
  sweeps->setFixedWidth(236);
  place_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  finish_->hide();
  column_->setFixedWidth(160);
  QPushButton* browse = button(tr("Folder…"), this, [this] {
    const QString folder = QFileDialog::getExistingDirectory(this, tr("Open a sweep, or a folder of runs"),
                                                             QString::fromStdString(folder_.parent_path()));
    if (!folder.isEmpty()) openFolder(folder);
  });
  QPushButton* own =
      button(tr("My runs"), this, [this] { openFolder(QString::fromStdString(userDataFolder() / "runs")); });
  fillPage(this, row({sweeps,
                      {column({row({browse, own, {place_, 1}, finish_, column_, style_}, 6),
                               {scrolled(charts_), 6},
                               {makeTables(), 4}}),
                       1}}));
  connect(sweeps, &SweepPanel::chosen, this, &CompareWorkspace::openFolder);
  connect(&queue_, &SweepQueue::failed, this, &CompareWorkspace::failed);
  connect(&queue_, &SweepQueue::changed, finish_, &QWidget::hide);
  for (QComboBox* box : {column_, style_}) connect(box, &QComboBox::activated, this, &CompareWorkspace::showCurves);
  connect(&timer_, &QTimer::timeout, this, [this] {
    if (isVisible() && !reader_.busy()) read();
  });
  timer_.start(1000);
}

QWidget* CompareWorkspace::makeTables() {
  auto* tabs = named(new QTabBar, "comparedTables");
  tabs->setAccessibleName(tr("Tables"));
  tabs->setDrawBase(false);
  for (TextTable* table : {runs_, groups_}) {
    tabs->addTab(table->accessibleName());
    tables_->addWidget(table);
  }
  connect(tabs, &QTabBar::currentChanged, tables_, &QStackedWidget::setCurrentIndex);
  connect(runs_, &TextTable::ticked, this, &CompareWorkspace::showCurves);
  const auto open = [this] {
    if (const std::vector<size_t> rows = runs_->selectedRows(); !rows.empty())
      Q_EMIT openAsked(QString::fromStdString(comparison_->runs.at(rows.front())->folder));
  };
  connect(runs_, &QTableView::doubleClicked, this, open);
  return card(
      column({row({tabs, stretch, named(button(tr("Tick all"), this, [this] { runs_->tickAll(true); }), "tickAll"),
                   named(button(tr("None"), this, [this] { runs_->tickAll(false); }), "tickNone"),
                   named(button(tr("Open run"), this, open), "openCompared"),
                   named(button(tr("Export table…"), this, [this] { exportTable(); }), "exportTable")}),
              {tables_, 1}},
             2));
}

void CompareWorkspace::showEvent(QShowEvent* /*event*/) { read(); }

void CompareWorkspace::openFolder(const QString& folder) {
  folder_ = QDir(folder).absolutePath().toStdString();
  place_->setText(tr("Reading %1…").arg(QString::fromStdString(folder_.filename())));
  finish_->hide();
  read();
}

void CompareWorkspace::read() {
  reader_.request([folder = folder_, before = comparison_]() -> Reading {
    RunRecords runs = readRuns({folder}, before->runs);
    Reading reading{runs == before->runs ? before : std::make_shared<Comparison>(std::move(runs))};
    try {
      if (Sweep::isIn(folder)) reading.missing = Sweep::open(folder).missing().size();
    } catch (const InputError&) {
      reading.missing = 0;  // Its runs can still be compared.
    }
    return reading;
  });
}

void CompareWorkspace::take(const Reading& reading) {
  const size_t count = reading.comparison->runs.size();
  place_->setText((count == 1 ? tr("1 run") : tr("%1 runs").arg(count)) +
                  tr(" in “%1”").arg(QString::fromStdString(folder_.filename())));
  place_->setToolTip(plainToolTip(QString::fromStdString(folder_)));
  finish_->setText(tr("Finish the missing %1").arg(reading.missing));
  finish_->setVisible(reading.missing > 0 && !queue_.busy());
  if (std::exchange(comparison_, reading.comparison) == reading.comparison) return;
  std::set<std::string> columns;
  for (const auto& run : comparison_->runs) {
    for (const auto& [name, curve] : run->curves) columns.insert(name);
  }
  QStringList names;
  for (const std::string& name : columns) names << columnInWords(name);
  setChoices(column_, names,
             static_cast<int>(names.indexOf(names.contains(column_->currentText()) ? column_->currentText()
                                                                                   : columnInWords("loss"))));
  for (int index = 0; const std::string& name : columns) column_->setItemData(index++, QString::fromStdString(name));
  showTables();
  showCurves();
}

void CompareWorkspace::showTables() {
  std::vector<std::string> keys;
  for (const auto& run : comparison_->runs) keys.push_back(run->folder);
  runs_->setRows(comparison_->table(folder_), keys);
  keys.clear();
  for (const RunGroup& group : comparison_->groups) keys.push_back(group.label);
  groups_->setRows(SweepTable(comparison_->groups).rows(), keys);
}

void CompareWorkspace::showCurves() {
  charts_->plot(comparison_, runs_->tickedRows(), column_->currentData().toString().toStdString(),
                style_->currentIndex() == 0);
}

void CompareWorkspace::exportTable() {
  const std::string text = static_cast<const TextTable*>(tables_->currentWidget())->csv();
  const auto choice = askWhereToSave(this, tr("Export the table"), "comparison.csv", {{tr("CSV"), "csv"}});
  try {
    if (choice) choice->file.write(text);
  } catch (const Error& error) {
    Q_EMIT failed(sentence(error.what()));
  }
}

}  // namespace kiln::ui

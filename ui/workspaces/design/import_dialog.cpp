#include "ui/workspaces/design/import_dialog.h"

#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QHeaderView>
#include <QListWidget>
#include <QPushButton>
#include <QSpinBox>
#include <QTableWidget>

#include "engine/base/numbers.h"
#include "engine/base/text.h"
#include "engine/experiment/presets.h"
#include "ui/document/file_kinds.h"
#include "ui/figures/data_figures.h"
#include "ui/plots/figure_view.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

constexpr int shownRows = 50;
constexpr int shownColumns = 100;
struct ModelChoice {
  const ModelFamily* family;
  ModelFamily::Offer offer;

  /// Throws InputError if its preset is missing.
  [[nodiscard]] Experiment experiment() const {
    return offer.preset.empty() ? Experiment(*family) : loadExperiment(presetFile(offer.preset));
  }
};

const std::vector<ModelChoice>& modelChoices() {
  static const std::vector<ModelChoice> choices = [] {
    std::vector<ModelChoice> all;
    for (const ModelFamily* family : modelFamilies()) {
      for (const ModelFamily::Offer& offer : family->about().offers) all.push_back({family, offer});
    }
    return all;
  }();
  return choices;
}

QStringList modelLabels() {
  QStringList labels;
  for (const ModelChoice& choice : modelChoices()) labels << QString::fromStdString(choice.offer.label);
  return labels;
}

int firstChoiceFor(bool series) {
  const auto found =
      std::ranges::find(modelChoices(), series, [](const ModelChoice& choice) { return choice.offer.suitsSeries; });
  return static_cast<int>(found - modelChoices().begin());
}

int choiceOf(const Experiment& experiment) {
  const auto found = std::ranges::find_if(modelChoices(), [&](const ModelChoice& choice) {
    return choice.family == experiment.family && choice.offer.hasGates == experiment.hasGates();
  });
  return static_cast<int>(found - modelChoices().begin());
}

/// NumPy's users name their files X_train and y_train.
std::string labelFileBeside(const std::string& cases) {
  const QFileInfo file(QString::fromStdString(cases));
  if (!file.fileName().startsWith('x', Qt::CaseInsensitive) || file.suffix() != "npy") return {};
  for (const char* initial : {"y", "Y"}) {
    if (const QFileInfo other(file.dir(), initial + file.fileName().mid(1)); other.exists())
      return other.absoluteFilePath().toStdString();
  }
  return {};
}

/// The archives name their files NAME_TRAIN and NAME_TEST.
std::string testFileBeside(const QFileInfo& train) {
  for (const auto& [from, to] : {std::pair{"TRAIN", "TEST"}, {"train", "test"}}) {
    const QFileInfo other(train.dir(), train.fileName().replace(from, to));
    if (other != train && other.exists()) return other.absoluteFilePath().toStdString();
  }
  return {};
}

}  // namespace

QString ImportDialog::askForData(QWidget* parent, bool folder) {
  if (folder)
    return QFileDialog::getExistingDirectory(parent, tr("Choose a folder with a folder of sounds for each class"));
  return QFileDialog::getOpenFileName(parent, tr("Choose data"), {},
                                      fileFilter(tr("Tables and series"), {FileKind::Table, FileKind::Series}));
}

ImportDialog::ImportDialog(const Experiment& experiment, const QString& file, QWidget* parent)
    : QDialog(parent),
      base_(experiment.learnsFromData() ? experiment : Experiment(*modelChoices().at(firstChoiceFor(false)).family)),
      keepsModel_(experiment.learnsFromData()),
      reader_([this](const Reading& reading) { showReading(reading); }),
      table_(named(new QTableWidget, "importTable")),
      columns_(named(new QListWidget, "importColumns")),
      model_(choiceBox("importModel", tr("Model"), modelLabels())),
      goal_(choiceBox("importGoal", tr("Goal"),
                      {tr("Go by the data"), tr("Classify"), tr("Estimate a number"), tr("Forecast")})),
      target_(choiceBox("importTarget", tr("Target"), {tr("Go by the data")})),
      validation_(numberBox("importValidation", tr("Validation"), 0, 90)),
      test_(numberBox("importTest", tr("Test"), 0, 90)),
      window_(numberBox("importWindow", tr("Window"), 1, 1'000'000)),
      horizon_(numberBox("importHorizon", tr("Horizon"), 1, 10'000)),
      testFile_(new QPushButton),
      labelFile_(new QPushButton),
      testLabelFile_(new QPushButton),
      accept_(named(primary(button(tr("Import"), this, [this] { accept(); })), "importAccept")),
      preview_(new FigureView("importPreview", tr("Preview"), {})),
      balance_(new FigureView("importBalance", tr("Balance"), {})),
      outcome_(new Tile("importOutcome")) {
  const QFileInfo info(QDir::cleanPath(file));
  if (base_.data.train != info.absoluteFilePath().toStdString()) {
    base_.data = {};
    base_.data.train = info.absoluteFilePath().toStdString();
    base_.data.test = testFileBeside(info);
    base_.data.trainLabels = labelFileBeside(base_.data.train);
    base_.data.testLabels = labelFileBeside(base_.data.test);
    base_.name = info.completeBaseName().toStdString();
    base_.description.clear();
  }
  setWindowTitle(tr("Import %1").arg(info.fileName()));
  table_->setAccessibleName(tr("The first rows"));
  table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table_->verticalHeader()->setDefaultSectionSize(20);
  table_->hide();
  outcome_->setMinimumHeight(72);
  QFrame* side = card(makeForm());
  side->setFixedWidth(280);
  fillPage(this, column({{row({side, {column({{table_, 1}, {row({{preview_, 3}, {balance_, 2}}), 1}}), 1}}), 1},
                         outcome_,
                         row({stretch, button(tr("Cancel"), this, [this] { reject(); }), accept_})}));
  for (QPushButton* each : findChildren<QPushButton*>()) each->setAutoDefault(false);
  resize(1000, 620);
  read();
}

std::array<std::pair<QPushButton*, std::string*>, 3> ImportDialog::fileButtons() {
  return {
      {{testFile_, &base_.data.test}, {labelFile_, &base_.data.trainLabels}, {testLabelFile_, &base_.data.testLabels}}};
}

QLayout* ImportDialog::makeForm() {
  model_->setCurrentIndex(choiceOf(base_));
  goal_->setCurrentIndex(static_cast<int>(base_.data.goal));
  validation_->setValue(qRound(100 * base_.data.validationShare));
  test_->setValue(qRound(100 * base_.data.testShare));
  window_->setValue(base_.data.window);
  horizon_->setValue(base_.data.horizon);
  for (QSpinBox* share : {validation_, test_}) share->setSuffix("%");

  testFile_->setAccessibleName(tr("Test file"));
  labelFile_->setAccessibleName(tr("Label file"));
  testLabelFile_->setAccessibleName(tr("Test labels"));
  columns_->setAccessibleName(tr("Input columns"));
  columns_->hide();

  form_ = new QFormLayout;
  for (QWidget* control : std::initializer_list<QWidget*>{model_, goal_, target_, labelFile_, testFile_, testLabelFile_,
                                                          test_, validation_, window_, horizon_}) {
    control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    form_->addRow(control->accessibleName(), control);
  }
  form_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  for (QComboBox* box : {model_, goal_, target_}) connect(box, &QComboBox::activated, this, &ImportDialog::read);
  for (QSpinBox* box : {validation_, test_, window_, horizon_})
    connect(box, &QSpinBox::valueChanged, this, &ImportDialog::read);
  connect(columns_, &QListWidget::itemChanged, this, &ImportDialog::read);
  for (const auto& [control, file] : fileButtons()) {
    connect(control, &QPushButton::clicked, this, [this, chosen = file] {
      const bool folder = chosen == &base_.data.test && QFileInfo(QString::fromStdString(base_.data.train)).isDir();
      *chosen = chosen->empty() ? askForData(this, folder).toStdString() : "";
      if (base_.data.test.empty()) base_.data.testLabels.clear();
      read();
    });
  }
  return column({form_, {columns_, 100}, stretch});
}

Experiment ImportDialog::experiment() const {
  Experiment result = base_;
  if (const int choice = model_->currentIndex(); choice != choiceOf(base_)) {
    result = modelChoices().at(choice).experiment();
    result.name = base_.name;
    result.description = base_.description;
  }
  data::Settings& data = result.data = base_.data;
  data.goal = static_cast<data::Goal>(goal_->currentIndex());
  data.validationShare = validation_->value() / 100.0;
  data.testShare = test_->value() / 100.0;
  data.window = window_->value();
  data.horizon = horizon_->value();
  if (columns_->count() == 0) return result;
  data.target = target_->currentIndex() > 0 ? target_->currentText().toStdString() : "";
  std::vector<std::string> ignored;
  for (int index = 0; index < columns_->count(); ++index) {
    const QString name = columns_->item(index)->data(Qt::UserRole).toString();
    if (columns_->item(index)->checkState() == Qt::Unchecked)
      ignored.push_back(name.contains(';') ? std::to_string(index + 1) : name.toStdString());
  }
  data.ignore = joined(ignored, "; ");
  return result;
}

void ImportDialog::read() {
  accept_->setEnabled(false);
  outcome_->set(tr("Reading…"), {});
  for (const auto& [control, file] : fileButtons())
    control->setText(file->empty() ? tr("Choose…")
                                   : "✕ " + QFileInfo(QString::fromStdString(*file)).fileName().replace('&', "&&"));
  Experiment wanted;
  try {
    wanted = experiment();
  } catch (const InputError& error) {  // A preset is missing.
    outcome_->set(tr("This cannot be used yet"), sentence(error.what()), "bad");
    return;
  }
  reader_.request([experiment = std::move(wanted), source = source_]() -> Reading {
    try {
      return {source ? source : std::make_shared<data::Source>(data::readSource(experiment.data.train)),
              reviewExperiment(experiment)};
    } catch (const std::exception& error) {
      return {nullptr, {.problems = {{"", error.what()}}}};
    }
  });
}

void ImportDialog::showTable(const data::Table& table) {
  const QSignalBlocker blocker(columns_);
  table_->setRowCount(static_cast<int>(std::min<size_t>(table.rows(), shownRows)));
  table_->setColumnCount(std::min(countOf(table.columns), shownColumns));
  std::vector<const data::Table::Column*> ignored;
  for (const std::string_view name : split(base_.data.ignore, ';')) ignored.push_back(table.find(trimmed(name)));
  for (int index = 0; index < countOf(table.columns); ++index) {
    const data::Table::Column& column = table.columns[index];
    const QString name = QString::fromStdString(column.name);
    const auto gaps = std::ranges::count(column.cells, "");
    auto* item = new QListWidgetItem(
        name + (column.numeric() ? "" : tr("  · words")) + (gaps > 0 ? tr("  · %1 missing").arg(gaps) : ""), columns_);
    item->setData(Qt::UserRole, name);
    item->setCheckState(std::ranges::count(ignored, &column) > 0 ? Qt::Unchecked : Qt::Checked);
    target_->addItem(name);
    if (&column == table.find(base_.data.target)) target_->setCurrentIndex(index + 1);
    if (index >= shownColumns) continue;
    table_->setHorizontalHeaderItem(index, new QTableWidgetItem(name));
    for (int line = 0; line < table_->rowCount(); ++line) {
      const bool number = column.numeric() && !column.cells[line].empty();
      table_->setItem(line, index,
                      new QTableWidgetItem(number ? QString::number(column.numbers[line], 'g', 10)
                                                  : QString::fromStdString(column.cells[line])));
    }
  }
  table_->show();
  columns_->show();
}

void ImportDialog::showReading(const Reading& reading) {
  const auto& dataset = reading.review.material.data;
  if (!source_ && reading.source) {
    source_ = reading.source;
    if (source_->table()) showTable(*source_->table());
    if (!keepsModel_ && (!source_->table() || (dataset && dataset->schema.goal == data::Goal::Forecast))) {
      model_->setCurrentIndex(firstChoiceFor(true));
      read();
      return;
    }
  }
  const bool forecast = dataset ? dataset->schema.goal == data::Goal::Forecast : goal_->currentIndex() % 3 == 0;
  form_->setRowVisible(target_, source_ && source_->table());
  form_->setRowVisible(labelFile_, base_.data.train.ends_with(".npy"));
  form_->setRowVisible(testLabelFile_, base_.data.test.ends_with(".npy"));
  form_->setRowVisible(test_, base_.data.test.empty());
  for (QSpinBox* steps : {window_, horizon_}) form_->setRowVisible(steps, forecast);
  preview_->setFigure(dataset ? dataPreview(*dataset) : nullptr);
  balance_->setFigure(dataset ? dataBalance(*dataset) : nullptr);
  accept_->setEnabled(dataset != nullptr);
  if (!dataset) {
    const Problem& problem = reading.review.problems.at(0);
    outcome_->set(tr("This cannot be used yet"), sentence(problem.message), "bad");
    return;
  }
  QString words = sentence(dataset->description());
  for (const std::string& note : dataset->notes) words += " " + sentence(note);
  outcome_->set(tr("Ready to import"), words.left(500), "good");
}

}  // namespace kiln::ui

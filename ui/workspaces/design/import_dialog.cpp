#include "ui/workspaces/design/import_dialog.h"

#include <QFileDialog>
#include <QListWidget>
#include <QStackedWidget>
#include <QTabBar>
#include <QTableWidget>

#include "ui/document/file_kinds.h"
#include "ui/figures/data_figures.h"
#include "ui/plots/figure_view.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"
#include "ui/workspaces/design/import_choices.h"
#include "ui/workspaces/design/import_form.h"

namespace kiln::ui {

QString ImportDialog::askForData(QWidget* parent, bool folder) {
  if (folder)
    return QFileDialog::getExistingDirectory(parent, tr("Choose a folder of logs, or of sounds or pictures by class"));
  return QFileDialog::getOpenFileName(
      parent, tr("Choose data"), {},
      fileFilter(tr("Tables, series and IDX pictures"), {FileKind::Table, FileKind::Series, FileKind::Idx}));
}

ImportDialog::ImportDialog(const Experiment& experiment, const QString& file, QWidget* parent)
    : QDialog(parent),
      base_(experiment.learnsFromData() ? experiment : Experiment(*modelChoices().at(firstChoiceFor(false)).family)),
      keepsModel_(experiment.learnsFromData()),
      keepsSettings_(keepsModel_ && !experiment.data.train.empty()),
      reader_([this](const Reading& reading) { showReading(reading); },
              [this](const std::string& message) { showProblem({"", message}); }),
      columns_(base_.data, [this] { read(); }),
      tabs_(named(new QTabBar, "importTabs")),
      model_(choiceBox("importModel", tr("Model"), modelLabels())),
      accept_(named(primary(button(tr("Import"), this, [this] { accept(); })), "importAccept")),
      preview_(new FigureView("importPreview", tr("Preview"), {})),
      balance_(new FigureView("importBalance", tr("Balance"), {})),
      outcome_(new Tile("importOutcome")),
      notes_(named(new QListWidget, "importNotes")) {
  const QFileInfo info(QDir::cleanPath(file));
  if (base_.data.train != info.absoluteFilePath().toStdString()) {
    base_.data = settingsForFile(info.filePath());
    base_.name = info.completeBaseName().toStdString();
    base_.description.clear();
  }
  setWindowTitle(tr("Import %1").arg(info.fileName()));
  model_->setCurrentIndex(choiceOf(base_));
  connect(model_, &QComboBox::activated, this, [this] {
    keepsModel_ = true;
    keepsSettings_ = true;
    read();
  });
  notes_->setAccessibleName(tr("What was decided"));
  notes_->setWordWrap(true);
  notes_->setSelectionMode(QAbstractItemView::NoSelection);
  for (QWidget* figure : {preview_, balance_}) figure->setMinimumHeight(120);
  for (QWidget* account : std::initializer_list<QWidget*>{outcome_, notes_}) {
    account->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    account->setMinimumHeight(100);
  }
  QFrame* side = card(makeTabs());
  side->setFixedWidth(320);
  QLayout* buttons = row({stretch, button(tr("Cancel"), this, [this] { reject(); }), accept_});
  QLayout* found =
      column({{columns_.rows, 3}, {row({{preview_, 3}, {balance_, 2}}), 4}, {row({{outcome_, 2}, {notes_, 3}}), 3}});
  fillPage(this, row({column({{side, 1}, buttons}), {found, 1}}));
  for (QPushButton* each : findChildren<QPushButton*>()) each->setAutoDefault(false);
  resize(parent ? QSize(1100, 680).boundedTo(parent->window()->size()) : QSize(940, 500));
  showSettings(nullptr);
  read();
}

QLayout* ImportDialog::makeTabs() {
  auto* pages = new QStackedWidget;
  const auto addForm = [&](const QString& title, const std::vector<std::string>& keys) {
    forms_.push_back(new ImportForm(base_.data, keys, [this] { read(); }));
    tabs_->addTab(title);
    pages->addWidget(forms_.back());
  };
  addForm(tr("Task"),
          {"data.goal", "data.cases", "data.length", "data.stride", "data.window", "data.horizon", "data.train_labels",
           "data.test", "data.test_labels", "data.split", "data.test_share", "data.validation_share"});
  addForm(tr("Layout"), {"data.separator", "data.decimal", "data.headings", "data.heading_row", "data.first_row",
                         "data.last_row", "data.gaps", "data.words", "data.axes"});
  addForm(tr("Time"), {"data.time", "data.time_unit", "data.dates", "data.sample_rate", "data.group"});
  tabs_->addTab(tr("Columns"));
  pages->addWidget(columns_.inputs);
  forms_[0]->prepend(columns_.target);
  forms_[0]->prepend(model_);
  tabs_->setAccessibleName(tr("Settings"));
  tabs_->setDrawBase(false);
  connect(tabs_, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
  return column({tabs_, {pages, 1}});
}

Experiment ImportDialog::experiment() const {
  if (model_->currentIndex() == choiceOf(base_)) return base_;
  Experiment result = modelChoices().at(model_->currentIndex()).experiment();
  result.name = base_.name;
  result.description = base_.description;
  result.data = base_.data;
  return result;
}

void ImportDialog::read() {
  accept_->setEnabled(false);
  outcome_->set(tr("Reading…"), {});
  Experiment wanted;
  try {
    wanted = experiment();
  } catch (const InputError& error) {  // A preset is missing.
    showProblem({"", error.what()});
    return;
  }
  const bool isRead = sourceSettings_ == base_.data.reading;
  reader_.request([experiment = std::move(wanted), source = isRead ? source_ : nullptr]() -> Reading {
    const data::Settings& settings = experiment.data;
    try {
      return {source ? source : std::make_shared<data::Source>(data::readSource(settings.train, {}, settings.reading)),
              settings.reading, reviewExperiment(experiment)};
    } catch (const InputError& error) {
      return {nullptr, settings.reading, {.problems = error.problems()}};
    }
  });
}

bool ImportDialog::suitModel(const data::Dataset* dataset) {
  if (keepsSettings_ || !source_ || (!dataset && source_->table())) return false;
  const bool series = !source_->table() || dataset->schema.stride > 0 || dataset->schema.goal == data::Goal::Forecast;
  const std::optional<int> forLong = dataset ? choiceForLongSeries(dataset->schema) : std::nullopt;
  const int suited = forLong.value_or(firstChoiceFor(series));
  const bool isAllowed = !keepsModel_ || (forLong && modelChoices().at(suited).family == base_.family);
  if (!isAllowed || suited == model_->currentIndex()) return false;
  model_->setCurrentIndex(suited);
  // A handful of validation cases would choose a worse model than the last.
  constexpr int fewestToValidate = 50;
  if (forLong && dataset->validation.count() < fewestToValidate) base_.data.validationShare = 0;
  return true;
}

void ImportDialog::showReading(const Reading& reading) {
  const data::Dataset* dataset = reading.review.material.data.get();
  source_ = reading.source;
  sourceSettings_ = reading.settings;
  if (suitModel(dataset)) {
    read();
    return;
  }
  if (!source_) columns_.showLines(QString::fromStdString(base_.data.train));
  if (source_ && source_->table()) columns_.showTable(*source_->table(), dataset ? &dataset->schema : nullptr);
  showSettings(dataset);
  preview_->setFigure(dataset ? dataPreview(*dataset) : nullptr);
  balance_->setFigure(dataset ? dataBalance(*dataset) : nullptr);
  accept_->setEnabled(dataset != nullptr);
  if (!dataset) return showProblem(reading.review.problems.at(0));
  outcome_->set(tr("Ready to import"), sentence(dataset->description()), "good");
  notes_->clear();
  for (const std::string& note : dataset->notes) notes_->addItem(sentence(note));
  notes_->setVisible(notes_->count() > 0);
}

void ImportDialog::showSettings(const data::Dataset* dataset) {
  const data::Table* table = source_ ? source_->table() : nullptr;
  const bool holdsSeries = source_ && !table;
  const bool forecasts = dataset && dataset->schema.goal == data::Goal::Forecast;
  std::vector<std::string> hidden;
  const auto hideIf = [&](bool condition, std::initializer_list<const char*> keys) {
    if (condition) hidden.insert(hidden.end(), keys.begin(), keys.end());
  };
  hideIf(dataset && !forecasts, {"data.window", "data.horizon"});
  hideIf(dataset && dataset->schema.stride == 0, {"data.length", "data.stride"});
  hideIf(holdsSeries || forecasts, {"data.cases"});
  hideIf(holdsSeries,
         {"data.separator", "data.decimal", "data.headings", "data.heading_row", "data.first_row", "data.last_row",
          "data.gaps", "data.words", "data.time", "data.time_unit", "data.dates", "data.group"});
  hideIf(!base_.data.train.ends_with(".npy") && base_.data.trainLabels.empty(), {"data.train_labels"});
  hideIf(!base_.data.test.ends_with(".npy") && base_.data.testLabels.empty(), {"data.test_labels"});
  for (ImportForm* form : forms_) form->refresh(foundSettings(table, dataset), hidden);
  forms_[0]->showRow(columns_.target, table != nullptr);
  columns_.rows->setVisible(!holdsSeries);
  tabs_->setTabVisible(1, !holdsSeries || base_.data.train.ends_with(".npy"));
  tabs_->setTabVisible(3, table != nullptr);
}

void ImportDialog::showProblem(const Problem& problem) {
  const Problem shown{"", problem.message, Path(problem.source).filename().string(), problem.line};
  const QString cause = shown.source.empty() ? sentence(shown.message) : QString::fromStdString(shown.text() + ".");
  const Fields fields = describe(base_.data);
  const Field* field = findField(fields, problem.key);
  const QString advice = field ? tr(" See “%1”.").arg(QString::fromStdString(field->about.label)) : "";
  outcome_->set(tr("This cannot be used yet"), cause + advice, "bad");
  notes_->hide();
  for (size_t tab = 0; tab < forms_.size(); ++tab) {
    if (forms_[tab]->has(problem.key)) tabs_->setCurrentIndex(static_cast<int>(tab));
  }
}

}  // namespace kiln::ui

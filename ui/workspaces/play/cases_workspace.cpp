#include "ui/workspaces/play/cases_workspace.h"

#include <QDir>
#include <QFileDialog>

#include <numeric>

#include "ui/document/file_kinds.h"
#include "ui/figures/picture_sheets.h"
#include "ui/plots/figure_view.h"
#include "ui/plots/text.h"
#include "ui/widgets/save_dialog.h"
#include "ui/widgets/widgets.h"
#include "ui/workspaces/play/pad_panel.h"

namespace kiln::ui {
namespace {

using supervised::FitProbe;

constexpr size_t mostListed = 2000;
constexpr size_t picturesOnAPage = 30;
constexpr size_t mostConfusions = 200;
enum Filter : uint8_t { AllCases, WrongCases, FirstConfusion };

}  // namespace

CasesWorkspace::CasesWorkspace(RunController& run, std::function<Device()> openCpu, const Links& links)
    : RunWorkspace(run, {FitProbe::name}),
      openCpu_(std::move(openCpu)),
      source_(choiceBox("caseSource", tr("Cases"), {})),
      filter_(choiceBox("caseFilter", tr("List"), {})),
      summary_(named(styledLabel("heading"), "caseSummary")),
      notes_(named(new LineLabel("muted"), "caseNotes")),
      save_(named(button(tr("Save answers…"), this, [this] { save(); }), "savePredictions")),
      table_(new TextTable("cases", tr("Cases"), QString::fromStdString, false)),
      case_(new FigureView("case", tr("Case"), tr("Select a case to see it."))),
      overview_(new FigureView("answers", tr("Answers"), tr("Train a model, or open one and apply it to a file."))),
      pad_(new PadPanel(openCpu_)),
      reader_([this](Sheet sheet) { take(std::move(sheet)); },
              [this](const std::string& failure) { showError(failure); }),
      writer_([this](const QString& message) { notes_->setText(message); },
              [this](const std::string& failure) { showError(failure); }) {
  source_->setFixedWidth(140);
  filter_->setFixedWidth(220);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  QPushButton* apply =
      named(primary(button(tr("Apply to a file…"), this,
                           [this] {
                             const QString filter =
                                 fileFilter(tr("Data"), {FileKind::Table, FileKind::Series, FileKind::Sound,
                                                         FileKind::Picture, FileKind::Idx});
                             if (const QString file =
                                     QFileDialog::getOpenFileName(this, tr("Apply the model to"), {}, filter);
                                 !file.isEmpty())
                               applyTo(file);
                           })),
            "applyModel");
  QFrame* list = card(column({summary_, {table_, 1}}, 4));
  list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  fillPage(this, column({row({labelled(source_), labelled(filter_), stretch, apply, save_,
                              named(button(tr("Export model…"), links.exportModel), "shareModel")}),
                         {row({{list, 4}, {column({{case_, 3}, {overview_, 2}}), 4}, {pad_, 3}}), 1},
                         notes_},
                        6));
  connect(source_, &QComboBox::activated, this, [this] {
    wantedSource_ = source_->currentData().toString();
    refresh();
  });
  connect(case_, &FigureView::clicked, this, &CasesWorkspace::selectPictureAt);
  connect(filter_, &QComboBox::activated, this, &CasesWorkspace::listCases);
  connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &CasesWorkspace::showCase);
  connect(&run, &RunController::replaced, this, [this] {
    file_.clear();
    asked_.clear();
    reader_.request([] { return Sheet(); });
  });
  take({});
}

void CasesWorkspace::showConfusion(const std::string& part, Confusion confusion) {
  wantedSource_ = QString::fromStdString(part);
  wantedConfusion_ = confusion;
  asked_.clear();
  refresh();
}

void CasesWorkspace::applyTo(const QString& file) {
  file_ = QFileInfo(file).absoluteFilePath();
  wantedSource_ = file_;
  asked_.clear();
  refresh();
}

bool CasesWorkspace::takesPictures() const { return !pad_->isHidden(); }

CasesWorkspace::Sheet CasesWorkspace::sheetOf(AnswersPtr answers,
                                              std::shared_ptr<const supervised::Predictions> predictions) {
  Sheet sheet{std::move(answers), std::move(predictions)};
  sheet.wrong = sheet.answers->wrongCases();
  sheet.confusions = sheet.answers->casesByConfusion();
  return sheet;
}

void CasesWorkspace::listSources() {
  const auto probe = run().snapshot().find<FitProbe>();
  QStringList sources;
  for (size_t part = 0; probe && part < probe->parts.size(); ++part)
    sources.prepend(QString::fromStdString(probe->parts[part].part));
  if (!file_.isEmpty()) sources << file_;
  QStringList names;
  for (const QString& source : sources) names << QFileInfo(source).fileName();
  setChoices(source_, names, 0);
  for (int index = 0; index < sources.size(); ++index) source_->setItemData(index, sources[index]);
  source_->setCurrentIndex(std::max(0, source_->findData(wantedSource_)));
}

void CasesWorkspace::refresh() {
  listSources();
  const QString source = source_->currentData().toString();
  const std::shared_ptr<const TensorFile> model = run().snapshot().model;
  pad_->setModel(model);
  overview_->setVisible(!takesPictures());
  // A file is read once in a while, and not for each model of a run that trains.
  const QString wanted = source + (run().isLive() && source == file_ ? "" : run().modelName());
  if (source.isEmpty() || !model || std::exchange(asked_, wanted) == wanted) return;
  if (source == file_) {
    reader_.request([model, file = Path(file_.toStdString()), open = openCpu_] {
      Device cpu = open();
      const auto predictions =
          std::make_shared<const supervised::Predictions>(predict(supervised::Model::fromFile(*model, cpu), cpu, file));
      return sheetOf(std::make_shared<supervised::Answers>(predictions), predictions);
    });
    return;
  }
  reader_.request([probe = run().snapshot().find<FitProbe>(), part = source.toStdString()] {
    return sheetOf(std::make_shared<supervised::Answers>(
                       probe->data, *std::ranges::find(probe->parts, part, &supervised::Fit::part)),
                   nullptr);
  });
}

void CasesWorkspace::showError(const std::string& message) {
  take({});
  setRole(summary_, "bad");
  summary_->setText(sentence(message));
}

void CasesWorkspace::take(Sheet sheet) {
  sheet_ = std::move(sheet);
  const supervised::Answers* answers = sheet_.answers.get();
  const QVariant before =
      wantedConfusion_ ? QPoint(wantedConfusion_->first, wantedConfusion_->second) : filter_->currentData();
  filter_->clear();
  filter_->addItem(tr("All cases"), AllCases);
  filter_->addItem(!answers || answers->areClasses() ? tr("The wrong ones") : tr("The furthest off first"), WrongCases);
  for (const auto& [confusion, cases] : sheet_.confusions) {
    if (std::cmp_greater(filter_->count(), mostConfusions) && confusion != wantedConfusion_) continue;
    filter_->addItem(tr("%1, taken for %2")
                         .arg(QString::fromStdString(answers->textOf(confusion.first)),
                              QString::fromStdString(answers->textOf(confusion.second))),
                     QPoint(confusion.first, confusion.second));
  }
  filter_->setCurrentIndex(std::max(0, filter_->findData(before)));
  if (answers) wantedConfusion_.reset();
  QStringList notes;
  for (const std::string& note : sheet_.predictions ? sheet_.predictions->notes : data::Notes())
    notes << sentence(note);
  notes_->setText(notes.join(' '));
  notes_->setVisible(sheet_.predictions != nullptr);
  save_->setEnabled(sheet_.predictions != nullptr);
  overview_->setFigure(answers ? answersFigure(sheet_.answers) : nullptr);
  listCases();
}

void CasesWorkspace::listCases() {
  const supervised::Answers* answers = sheet_.answers.get();
  const int count = answers ? answers->cases->count() : 0;
  listed_.resize(count);
  std::iota(listed_.begin(), listed_.end(), 0);
  if (filter_->currentIndex() == WrongCases) listed_ = sheet_.wrong;
  if (const QPoint pair = filter_->currentData().toPoint(); filter_->currentIndex() >= FirstConfusion)
    listed_ = sheet_.confusions.at({pair.x(), pair.y()});

  QString summary = tr("%1 of %2 cases").arg(listed_.size()).arg(count);
  if (listed_.size() > mostListed) summary = tr("The first %1 of %2").arg(mostListed).arg(summary);
  if (!sheet_.confusions.empty()) summary += tr("; %1 wrong in all").arg(sheet_.wrong.size());
  setRole(summary_, "heading");
  summary_->setText(answers ? summary : tr("No cases"));

  listed_.resize(std::min(listed_.size(), mostListed));
  TextTable::Rows rows{{tr("Truth").toStdString(), tr("Prediction").toStdString(), tr("Case").toStdString()}};
  std::vector<std::string> keys;
  for (const int index : listed_) {
    rows.push_back({answers->textOf(answers->truth[index]), answers->textOf(answers->predicted[index]),
                    answers->cases->nameOf(index)});
    keys.push_back(std::to_string(index));
  }
  table_->setRows(std::move(rows), std::move(keys));
  if (table_->selectedRows().empty()) table_->selectRow(0);
  showCase();
}

void CasesWorkspace::showCase() {
  const std::vector<size_t> rows = table_->selectedRows();
  if (rows.empty() || rows.front() >= listed_.size())
    case_->setFigure(nullptr);
  else if (sheet_.answers->schema.isOfPictures())
    showPictures(rows.front());
  else
    case_->setFigure(caseFigure(*sheet_.answers, listed_[rows.front()]));
}

void CasesWorkspace::showPictures(size_t row) {
  const size_t first = row - row % picturesOnAPage;
  const std::span<const int> page =
      std::span(listed_).subspan(first, std::min(picturesOnAPage, listed_.size() - first));
  const QString title = tr("Pictures %1 to %2 of the list").arg(first + 1).arg(first + page.size());
  case_->setFigure(answerSheet(*sheet_.answers, page, listed_[row], title));
}

void CasesWorkspace::selectPictureAt(QPointF at) {
  const auto sheet = std::dynamic_pointer_cast<const GridFigure>(case_->figure());
  const std::vector<size_t> rows = table_->selectedRows();
  for (size_t panel = 0; sheet && !rows.empty() && panel < sheet->panels().size(); ++panel) {
    if (sheet->placeOf(case_->body(), panel).contains(at))
      table_->selectRow(static_cast<int>(rows.front() - rows.front() % picturesOnAPage + panel));
  }
}

void CasesWorkspace::save() {
  const QString name = QDir(exportFolder()).filePath(QFileInfo(file_).completeBaseName() + "-predictions.csv");
  const auto predictions = sheet_.predictions;
  const auto choice = askWhereToSave(this, tr("Save the answers"), name, {{tr("CSV"), "csv"}}, {file_.toStdString()});
  if (!choice) return;
  writer_.request([predictions, file = choice->file] {
    file.write(predictions->table());
    return tr("Wrote %1.").arg(QString::fromStdString(file.path()));
  });
}

}  // namespace kiln::ui

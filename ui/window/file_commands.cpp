#include "ui/window/file_commands.h"

#include <QFileDialog>
#include <QMessageBox>

#include "engine/experiment/presets.h"
#include "engine/runs/inputs.h"
#include "ui/document/file_kinds.h"
#include "ui/plots/text.h"
#include "ui/widgets/save_dialog.h"
#include "ui/widgets/widgets.h"
#include "ui/workspaces/design/import_dialog.h"

namespace kiln::ui {
namespace {

QString experimentFilter() { return fileFilter(QObject::tr("Experiments"), {FileKind::Experiment}); }

bool mayEndRun(const RunController& run, QWidget* window) {
  if (run.state() != RunController::State::Training) return true;
  return QMessageBox::question(window, QObject::tr("A run is training"),
                               QObject::tr("Stop it, and open the other run? It can be resumed later."),
                               QMessageBox::Open | QMessageBox::Cancel) == QMessageBox::Open;
}

/// Asks where a run's missing inputs are now, and returns that as overrides; nothing if the user gives up.
std::optional<std::vector<std::string>> askForMissingInputs(const Experiment& experiment, QWidget* window) {
  std::vector<std::string> places;
  for (const auto& [key, input] : inputsOf(experiment)) {
    if (isThere(input)) continue;
    const QString title = QObject::tr("Where is %1 now?").arg(QString::fromStdString(input.filename()));
    const QString text = QObject::tr("This run reads %1, which is no longer there.").arg(QString::fromStdString(input));
    if (ask(window, title, text, QMessageBox::Open | QMessageBox::Cancel) != QMessageBox::Open) return std::nullopt;
    const QString place = input.has_extension() ? QFileDialog::getOpenFileName(window, title)
                                                : QFileDialog::getExistingDirectory(window, title);
    if (place.isEmpty()) return std::nullopt;
    places.push_back(key + "=" + place.toStdString());
  }
  return places;
}

bool holdsRuns(const QDir& folder) {
  const QStringList inner = folder.entryList(QDir::Dirs | QDir::NoDotAndDotDot).mid(0, 8);
  return folder.exists("sweep.json") ||
         (!folder.exists("summary.json") &&
          std::ranges::any_of(inner, [&](const QString& name) { return folder.exists(name + "/summary.json"); }));
}

/// In a folder for each class.
bool holdsSounds(const QFileInfo& folder) {
  const QFileInfoList classes = QDir(folder.filePath()).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot).mid(0, 8);
  return std::ranges::any_of(classes, [](const QFileInfo& each) {
    return !QDir(each.filePath()).entryList(patternsOf(FileKind::Sound)).isEmpty();
  });
}

}  // namespace

FileCommands::FileCommands(Document& document, RunController& run, Recent& recent, QWidget* window)
    : document_(document), run_(run), recent_(recent), window_(window) {
  connect(&run, &RunController::started, this,
          [this] { recent_.add(Recent::Kind::Run, QString::fromStdString(run_.folder())); });
}

bool FileCommands::mayDiscard() {
  commitTyping();
  if (document_.history().isClean()) return true;
  const int answer = ask(window_, tr("Unsaved changes"),
                         tr("Save the changes to “%1”?").arg(QString::fromStdString(document_.experiment().name)),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void FileCommands::createExperiment() {
  if (!mayDiscard()) return;
  document_.reset(blankExperiment());
  Q_EMIT experimentOpened();
}

bool FileCommands::openExperiment(const QString& file) {
  const Path path = file.toStdString();
  const Experiment experiment = loadExperiment(path, {}, false);
  if (!mayDiscard()) return false;
  const bool preset = std::ranges::count(presetFiles(), path) > 0;  // Saving must not change those.
  document_.reset(experiment, preset ? QString() : file);
  if (!preset) recent_.add(Recent::Kind::Experiment, file);
  Q_EMIT experimentOpened();
  return true;
}

bool FileCommands::openRun(const QString& folder) {
  const RunFolder run(QDir::cleanPath(folder).toStdString());
  run.requireRun();
  if (run_.isLive() && run_.folder() == run.path()) {
    Q_EMIT runOpened();
    return true;
  }
  const auto places = askForMissingInputs(loadStoredExperiment(run.path(), {}, false), window_);
  if (!places || !mayEndRun(run_, window_) || !mayDiscard()) return false;
  document_.reset(loadStoredExperiment(run.path(), *places, false));
  run_.open(run.path(), *places);
  Q_EMIT runOpened();
  return true;
}

bool FileCommands::open(const QString& path) {
  const QFileInfo info(path);
  const auto is = [&](FileKind kind) { return isOfKind(path, kind); };
  try {
    if (const QString folder = info.isDir() ? info.absoluteFilePath() : info.absolutePath();
        (info.isDir() || info.fileName() == "sweep.json") && holdsRuns(folder)) {
      Q_EMIT runsOpened(folder);
      return true;
    }
    if (info.isDir() && holdsSounds(info)) return importData(path);
    // Where the model learns from data, an array is data.
    const bool isData = is(FileKind::Series) && document_.experiment().learnsFromData();
    const bool isRun = QDir(path).exists("summary.json") || QDir(info.absolutePath()).exists("summary.json");
    if (!isData && !isRun && holdsExamples(path)) return useExamples(path);
    if (info.isDir()) return openRun(info.absoluteFilePath());
    if (!info.exists()) throw InputError(path.toStdString(), "does not exist");
    const auto route = [&](FileKind kind, void (FileCommands::*announce)(const QString&)) {
      if (is(kind)) Q_EMIT(this->*announce)(path);
      return is(kind);
    };
    if (route(FileKind::Picture, &FileCommands::pictureOpened) ||
        route(FileKind::Pattern, &FileCommands::patternOpened))
      return true;
    const RunFolder around(info.absolutePath().toStdString());
    if (std::filesystem::exists(around.checkpointFile()) &&
        (!is(FileKind::Experiment) || info.fileName() == "experiment.toml"))
      return openRun(info.absolutePath());
    if (is(FileKind::Series)) return importData(path);
    if (is(FileKind::Experiment)) return openExperiment(info.absoluteFilePath());
    if (route(FileKind::Model, &FileCommands::modelOpened) || route(FileKind::Sound, &FileCommands::recordingOpened) ||
        route(FileKind::Table, &FileCommands::recordingOpened))
      return true;
    throw InputError(path.toStdString(),
                     "is not an experiment, a model, a picture, a Life pattern, a sound, a table or a set of series");
  } catch (const std::exception& error) {
    Q_EMIT failed(sentence(error.what()));
    return false;
  }
}

void FileCommands::usePictureAsTarget(const QString& file) {
  // A preset for another kind of task has the wrong model for a picture.
  const bool untouched = document_.history().isClean() && document_.file().isEmpty();
  const bool data = document_.experiment().learnsFromData();
  if (data && !mayDiscard()) return;
  if (data || (untouched && !document_.valueOf("task.target"))) document_.reset(blankExperiment());
  document_.usePicture(file);
  Q_EMIT experimentOpened();
}

bool FileCommands::useExamples(const QString& path) {
  if (!document_.valueOf("task.starts")) {
    const Experiment preset = loadExperiment(presetFile("examples"), {}, false);
    if (!mayDiscard()) return false;
    document_.reset(preset);
  }
  document_.useExamples(examplesAround(path));
  Q_EMIT experimentOpened();
  return true;
}

bool FileCommands::recover(const Experiment& experiment, const QString& file) {
  if (!mayDiscard()) return false;
  document_.reset(experiment, file);
  document_.history().resetClean();
  Q_EMIT experimentOpened();
  return true;
}

bool FileCommands::importData(const QString& path) {
  ImportDialog dialog(document_.experiment(), path, window_);
  if (dialog.exec() != QDialog::Accepted) return false;
  if (!document_.experiment().learnsFromData()) {
    if (!mayDiscard()) return false;
    document_.reset(Experiment(*dialog.experiment().family));
  }
  document_.edit(tr("Import data"), [&](Experiment& experiment) { experiment = dialog.experiment(); });
  Q_EMIT experimentOpened();
  return true;
}

void FileCommands::browseForData(bool folder) {
  if (const QString path = ImportDialog::askForData(window_, folder); !path.isEmpty()) importData(path);
}

void FileCommands::browse(Recent::Kind kind) {
  const QString near = QFileInfo(Recent::list(kind).value(0)).absolutePath();
  const QString path = kind == Recent::Kind::Run
                           ? QFileDialog::getExistingDirectory(window_, tr("Open a run folder"), near)
                           : QFileDialog::getOpenFileName(window_, tr("Open an experiment"), near, experimentFilter());
  if (!path.isEmpty()) open(path);
}

bool FileCommands::saveTo(const QString& file) {
  commitTyping();
  try {
    document_.saveAs(QString::fromStdString(Destination(file.toStdString(), {}).path()));
  } catch (const Error& error) {
    Q_EMIT failed(sentence(error.what()));
    return false;
  }
  recent_.add(Recent::Kind::Experiment, file);
  return true;
}

bool FileCommands::save() { return document_.file().isEmpty() ? saveAs() : saveTo(document_.file()); }

bool FileCommands::saveAs() {
  const QString name = QString::fromStdString(document_.experiment().name).toLower().replace('/', ' ') + ".toml";
  std::vector<Path> inputs;
  for (const auto& [key, input] : inputsOf(document_.experiment())) inputs.push_back(input);
  const auto choice =
      askWhereToSave(window_, tr("Save the experiment"), document_.file().isEmpty() ? name : document_.file(),
                     {{tr("Experiments"), "toml"}}, inputs);
  return choice && saveTo(QString::fromStdString(choice->file.path()));
}

}  // namespace kiln::ui

#pragma once

#include "ui/document/recent.h"
#include "ui/document/run_controller.h"

namespace kiln::ui {

/// Opening and saving, with their dialogs. Nothing replaces unsaved work without asking.
class FileCommands final : public QObject {
  Q_OBJECT

 public:
  FileCommands(Document& document, RunController& run, const Devices& devices, Recent& recent, QWidget* window);

  void createExperiment();
  /// Any file that Kiln reads, or a run folder or any file of one. Returns whether it opened.
  bool open(const QString& path);
  void browseForRun();
  void browseForAnything();
  void usePictureAsTarget(const QString& file);
  /// Pixels that were pasted or dropped. They are kept as a file among the user's data.
  void usePictureAsTarget(const QImage& picture);
  /// Pictures need no dialog: Design shows them.
  bool importPictures(const QString& path);
  bool useExamples(const QString& path);
  /// Returns whether the user took the data.
  bool importData(const QString& path);
  void browseForData(bool folder);
  /// Makes an experiment the document's, as unsaved changes to a file. Returns whether it did.
  bool recover(const Experiment& experiment, const QString& file);
  bool save();
  bool saveAs();
  /// Asks about unsaved changes. Returns whether they may go.
  bool mayDiscard();

 Q_SIGNALS:
  void experimentOpened();
  void runOpened();
  /// A sweep, or any other folder with runs in it.
  void runsOpened(const QString& folder);
  void modelOpened();
  /// Any earlier failure no longer matters.
  void attempted();
  /// Files whose use depends on the workspace that is shown.
  void patternOpened(const QString& file);
  void pictureOpened(const QString& file);
  void dataOpened(const QString& file);
  void failed(const QString& message);

 private:
  bool openExperiment(const QString& file);
  bool openRun(const QString& folder);
  void openModel(const QString& file);
  void showModel(StoredModel stored, const Path& file);
  bool saveTo(const QString& file);

  Document& document_;
  RunController& run_;
  const Devices& devices_;
  Recent& recent_;
  QWidget* window_;
  Background<std::pair<StoredModel, Path>> modelReader_;
  Background<QString> pictureWriter_;
};

}  // namespace kiln::ui

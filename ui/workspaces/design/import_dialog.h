#pragma once

#include <QDialog>

#include "engine/bench/review.h"
#include "ui/document/background.h"
#include "ui/workspaces/design/import_columns.h"

class QListWidget;
class QPushButton;
class QTabBar;

namespace kiln::ui {

class FigureView;
class ImportForm;
class Tile;

/// Shows a data file as Kiln reads it, and lets the user overrule that and say what to learn from it.
class ImportDialog final : public QDialog {
  Q_OBJECT

 public:
  /// The experiment's model is kept if it learns from data; otherwise one is chosen to suit the file.
  ImportDialog(const Experiment& experiment, const QString& file, QWidget* parent);
  [[nodiscard]] Experiment experiment() const;

  /// Empty if the user cancels.
  static QString askForData(QWidget* parent, bool folder = false);

 private:
  struct Reading {
    std::shared_ptr<const data::Source> source;  ///< Null if the file cannot be read.
    data::Reading settings;                      ///< What it was read with.
    Review review;
  };

  QLayout* makeTabs();
  void read();
  /// Returns whether it has changed the model, so that the data must be read again.
  bool suitModel(const data::Dataset* dataset);
  void showReading(const Reading& reading);
  void showSettings(const data::Dataset* dataset);
  void showProblem(const Problem& problem);

  Experiment base_;
  bool keepsModel_;
  bool keepsSettings_;  // Those of a preset were chosen for its own example.
  std::shared_ptr<const data::Source> source_;
  data::Reading sourceSettings_;
  Background<Reading> reader_;
  ImportColumns columns_;
  std::vector<ImportForm*> forms_;  ///< In the order of their tabs.
  QTabBar* tabs_;
  QComboBox* model_;
  QPushButton* accept_;
  FigureView* preview_;
  FigureView* balance_;
  Tile* outcome_;
  QListWidget* notes_;
};

}  // namespace kiln::ui

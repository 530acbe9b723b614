#pragma once

#include <QDialog>

#include "engine/bench/review.h"
#include "ui/document/background.h"

class QComboBox;
class QFormLayout;
class QListWidget;
class QPushButton;
class QSpinBox;
class QTableWidget;

namespace kiln::ui {

class FigureView;
class Tile;

/// Shows a data file as Kiln reads it, and lets the user say what to learn from it.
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
    std::shared_ptr<const data::Source> source;
    Review review;
  };

  QLayout* makeForm();
  /// Each button that chooses a file, with its setting.
  std::array<std::pair<QPushButton*, std::string*>, 3> fileButtons();
  void read();
  void showReading(const Reading& reading);
  void showTable(const data::Table& table);

  Experiment base_;
  bool keepsModel_;
  std::shared_ptr<const data::Source> source_;
  Background<Reading> reader_;
  QFormLayout* form_ = nullptr;
  QTableWidget* table_;
  QListWidget* columns_;
  QComboBox* model_;
  QComboBox* goal_;
  QComboBox* target_;
  QSpinBox* validation_;
  QSpinBox* test_;
  QSpinBox* window_;
  QSpinBox* horizon_;
  QPushButton* testFile_;
  QPushButton* labelFile_;
  QPushButton* testLabelFile_;
  QPushButton* accept_;
  FigureView* preview_;
  FigureView* balance_;
  Tile* outcome_;
};

}  // namespace kiln::ui

#pragma once

#include <QDialog>

#include "ui/plots/export.h"

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace kiln::ui {

/// Previews a figure, and saves or copies it.
class ExportDialog final : public QDialog {
  Q_OBJECT

 public:
  ExportDialog(FigurePtr figure, QSizeF shownSize, QWidget* parent);

 private:
  [[nodiscard]] ExportFormat format() const;
  [[nodiscard]] ExportOptions options() const;
  void changeFormat();
  void showPreview();
  void browse();
  void save();
  void copy();
  void complain(const QString& message);

  FigurePtr figure_;
  QLabel* preview_;
  QLineEdit* title_;
  QComboBox* format_;
  QDoubleSpinBox* width_;
  QDoubleSpinBox* height_;
  QSpinBox* resolution_;
  QLineEdit* file_;
  QLabel* message_;
  QString mayReplace_;
};

}  // namespace kiln::ui

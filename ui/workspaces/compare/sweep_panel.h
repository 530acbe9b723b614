#pragma once

#include <QFrame>

#include "ui/document/document.h"
#include "ui/document/sweep_queue.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace kiln::ui {

/// Builds sweeps of the document's experiment, and shows their queue.
class SweepPanel final : public QFrame {
  Q_OBJECT

 public:
  SweepPanel(const Document& document, SweepQueue& queue);

 Q_SIGNALS:
  void chosen(const QString& folder);

 private:
  struct Axis {
    QComboBox* key;
    QLineEdit* values;
  };

  [[nodiscard]] std::vector<std::string> variations() const;
  void listKeys();
  void preview();
  void enqueue();
  void showQueue();

  const Document& document_;
  SweepQueue& queue_;
  QLabel* title_;
  QLineEdit* seeds_;
  std::array<Axis, 3> axes_{};
  QLabel* outcome_;
  QPushButton* add_;
  QPushButton* stop_;
  QListWidget* list_;
  Background<std::pair<QString, bool>> checker_;
};

}  // namespace kiln::ui

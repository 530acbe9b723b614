#pragma once

#include <QDialog>

#include "ui/document/run_controller.h"

class QLabel;
class QPushButton;
class QTableWidget;

namespace kiln::ui {

/// Lists the devices, times the experiment on each, and compares their loss and gradient with the CPU's.
class DevicesDialog final : public QDialog {
  Q_OBJECT

 public:
  DevicesDialog(const Document& document, const Devices& devices, const RunController& run, QWidget* parent);

 private:
  void listDevices();
  void compare();
  void showResults(const std::vector<QStringList>& results);
  void updateButton();

  const Document& document_;
  const Devices& devices_;
  const RunController& run_;
  QTableWidget* table_;
  QLabel* reason_;
  QLabel* note_;
  QPushButton* compare_;
  Background<std::vector<QStringList>> trials_;
};

}  // namespace kiln::ui

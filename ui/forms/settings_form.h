#pragma once

#include <QFrame>

#include "ui/document/run_controller.h"

class QBoxLayout;
class QLabel;
class QLineEdit;
class QScrollArea;
class QToolButton;

namespace kiln::ui {

class Segments;
class SettingRow;

/// The document's settings, generated from its fields: the essential ones, and the rest folded or found by a search.
/// One with a problem is never hidden.
class SettingsForm final : public QFrame {
  Q_OBJECT

 public:
  SettingsForm(Document& document, const RunController& run);

  /// Scrolls to a setting and gives it the keyboard.
  void reveal(const std::string& key);
  void search();

 private:
  void addRow(QBoxLayout* layout, const Field& field);
  QWidget* makeRecipes();
  void commit(const std::string& key, const QString& text);
  void showValues();
  void showNotes();
  void showRows();

  Document& document_;
  const RunController& run_;
  QLineEdit* search_;
  QToolButton* more_;
  QLabel* nothing_;
  QScrollArea* area_ = nullptr;
  Segments* recipe_ = nullptr;
  std::vector<SettingRow*> rows_;
  std::map<QString, QLabel*> headings_;  // By table.
  std::set<std::string> applying_;
  std::pair<std::string, std::string> refusal_;  // A key, and why the text last typed there was not taken.
};

}  // namespace kiln::ui

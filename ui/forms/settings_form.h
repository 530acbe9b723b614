#pragma once

#include <QLabel>
#include <QScrollArea>

#include "ui/document/run_controller.h"
#include "ui/forms/field_editor.h"

class QToolButton;

namespace kiln::ui {

/// Every setting of the document, generated from its fields, with each problem beside its field.
class SettingsForm final : public QScrollArea {
  Q_OBJECT

 public:
  SettingsForm(Document& document, const RunController& run);

  /// Opens the sections with these tables, such as "train", and closes the others.
  void openSections(const QStringList& tables);
  /// Scrolls to a setting and gives it the keyboard.
  void reveal(const std::string& key);

 private:
  struct Row {
    std::string key;
    QLabel* label;
    FieldEditor editor;
    QLabel* note;
    std::string refusal;  ///< Why the text last typed here was not taken.
  };
  struct Section {
    QToolButton* header;
    QString title;
    QWidget* whole;
  };

  QWidget* addSection(const QString& table, const QString& title, const Fields& fields);
  void commit(size_t index, const QString& text);
  void showValues();
  void showNotes();

  Document& document_;
  const RunController& run_;
  std::vector<Row> rows_;
  std::map<QString, Section> sections_;
};

}  // namespace kiln::ui

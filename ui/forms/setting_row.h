#pragma once

#include "ui/forms/field_editor.h"

class QLabel;

namespace kiln::ui {

/// A setting's label with its marks, its control, and a note below them.
class SettingRow final : public QWidget {
  Q_OBJECT

 public:
  static constexpr int labelWidth = 104;

  SettingRow(const Field& field, const FieldEditor::Commit& commit);

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] bool isEssential() const { return isEssential_; }
  [[nodiscard]] bool hasNote() const;
  [[nodiscard]] bool matches(const QString& words) const { return searched_.contains(words, Qt::CaseInsensitive); }

  /// `usual` is the preset's value, if it differs.
  void showValue(const Field& field, const std::optional<std::string>& usual, bool isAutomatic);
  void showNote(const QString& text, bool isProblem);

 private:
  std::string key_;
  bool isEssential_;
  QString searched_;
  FieldEditor editor_;
  QLabel* label_;
  QLabel* note_;
};

}  // namespace kiln::ui

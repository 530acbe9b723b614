#pragma once

#include <QWidget>

#include "engine/base/fields.h"

namespace kiln::ui {

/// The control for one setting. Whatever its kind, it reports the value as text.
struct FieldEditor {
  using Commit = std::function<void(const QString& text)>;

  /// Its widget is named after the field's key. `commit` is called only for the user's own changes.
  FieldEditor(const Field& field, const Commit& commit);

  QWidget* widget = nullptr;
  /// Shows a field's value. Families that share a key may give it other limits.
  std::function<void(const Field& field)> show;
  bool isWide = false;  ///< Whether it needs a line of its own.
};

/// Asks for a picture file; empty if cancelled.
QString askForPicture(QWidget* parent);

}  // namespace kiln::ui

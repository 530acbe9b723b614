#pragma once

#include <QWidget>

#include "engine/base/fields.h"

namespace kiln::ui {

/// The control for one setting. Whatever its kind, it shows and reports the value as text.
struct FieldEditor {
  using Commit = std::function<void(const QString& text)>;

  /// Its widget is named after the field's key. `commit` is called only for the user's own changes.
  FieldEditor(const Field& field, const Commit& commit);

  QWidget* widget;
  std::function<void(const QString& text)> show;
};

/// Asks for a picture file; empty if cancelled.
QString askForPicture(QWidget* parent);

}  // namespace kiln::ui

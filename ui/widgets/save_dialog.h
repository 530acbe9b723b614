#pragma once

#include <QString>
#include <QWidget>

#include <optional>

#include "engine/runs/destination.h"

namespace kiln::ui {

struct SaveFormat {
  QString label;
  QString suffix;  ///< Without its dot.
};

struct SaveChoice {
  Destination file;
  size_t format;  ///< By the suffix that was typed, else by the filter that was chosen, else the first.
};

/// Where the last export went, or at first the user's documents.
QString exportFolder();
void rememberExportFolder(const QString& file);

/// Asks where to save. A name without a suffix gets that of its format, and no file is replaced without a question,
/// whatever the desktop's own dialog does. A place that may not be written is refused in a message.
std::optional<SaveChoice> askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion,
                                         const std::vector<SaveFormat>& formats, const std::vector<Path>& inputs = {});

}  // namespace kiln::ui

#pragma once

#include "ui/document/play_controller.h"

namespace kiln::ui {

/// Exports the model that the window shows, in a format that the user picks.
class ModelExport final : public QObject {
  Q_OBJECT

 public:
  ModelExport(const RunController& run, const PlayController& play, QWidget* window);
  void ask(bool neededOnly);

 Q_SIGNALS:
  void finished(const QString& message, bool well);

 private:
  const RunController& run_;
  const PlayController& play_;
  QWidget* window_;
  Background<QString> writer_;
};

}  // namespace kiln::ui

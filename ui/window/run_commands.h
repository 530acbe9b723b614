#pragma once

#include <QAction>

#include "ui/document/run_controller.h"

namespace kiln::ui {

/// The actions that start, steer and end runs. None replaces a result without asking.
class RunCommands final : public QObject {
  Q_OBJECT

 public:
  RunCommands(Document& document, RunController& run, QWidget* window);

  /// For the Run menu. Null stands for a separator.
  [[nodiscard]] QList<QAction*> actions() const { return {train_, pause_, step_, stop_, nullptr, fork_, folder_}; }
  /// The one that a user wants next: train, or else pause or resume.
  [[nodiscard]] QAction* next() const;
  [[nodiscard]] QAction* trainAction() const { return train_; }
  [[nodiscard]] QAction* stopAction() const { return stop_; }

  /// Paused, it takes one step.
  void train(bool paused = false);
  /// Changes the settings, and goes on with the run if it can, or else starts another.
  void apply(const Verdict::Remedy& remedy);
  /// Starts a run in which the pattern must stay.
  void trainToStay();

 Q_SIGNALS:
  void changed();
  void launched();
  void refused(const Problem& problem);

 private:
  QAction* add(const char* id, const QString& text, const QKeySequence& keys, const std::function<void()>& action);
  [[nodiscard]] bool mayReplaceRun();
  void refresh();

  Document& document_;
  RunController& run_;
  QWidget* window_;
  QAction* train_;
  QAction* pause_;
  QAction* step_;
  QAction* stop_;
  QAction* fork_;
  QAction* folder_;
  bool waiting_ = false;
};

}  // namespace kiln::ui

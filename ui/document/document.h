#pragma once

#include <QUndoStack>

#include "engine/bench/review.h"
#include "ui/document/background.h"
#include "ui/document/example_files.h"

namespace kiln::ui {

/// The experiment being edited, with its undo history and its file.
class Document final : public QObject {
  Q_OBJECT

 public:
  /// It begins as the preset that grows a picture soonest.
  Document();

  [[nodiscard]] const Experiment& experiment() const { return experiment_; }
  /// The preset or file that it began as or, with another model, that model's own settings.
  [[nodiscard]] const Experiment& origin() const { return origin_; }
  /// Empty until it is saved.
  [[nodiscard]] const QString& file() const { return file_; }
  [[nodiscard]] QUndoStack& history() { return history_; }
  /// It follows each change after a moment.
  [[nodiscard]] const Review& review() const { return review_; }
  [[nodiscard]] bool reviewIsCurrent() const { return !reviewer_.busy() && !maker_.busy(); }

  void reset(const Experiment& experiment, const QString& file = {});
  /// Throws Error, and then nothing has changed.
  void saveAs(const QString& file);

  /// One undoable change. Successive ones with the same `gesture`, other than 0, undo together.
  void edit(const QString& name, const std::function<void(Experiment&)>& change, int gesture = 0);
  [[nodiscard]] int newGesture() { return ++gestures_; }
  /// Returns what is wrong with the text, if it was not taken.
  std::optional<std::string> setText(const std::string& key, const std::string& text);
  /// One undoable change of a task's own keys, which selects the task that has the first of them.
  void setTask(const QString& name, const std::vector<std::pair<std::string, FieldValue>>& values, int gesture = 0);
  /// One undoable change to an experiment that is worked out off the window's thread.
  void replace(const QString& name, const std::function<Experiment(const Experiment&)>& make);
  void usePicture(const QString& file);
  /// Calls back once the review has caught up with every change.
  void whenReviewed(QObject* receiver, const std::function<void()>& action);
  void useExamples(const ExampleFiles& files);
  /// Nothing if the experiment's family and task have no such key.
  [[nodiscard]] std::optional<FieldValue> valueOf(const std::string& key) const;

 Q_SIGNALS:
  /// Before `changed`, when it has become another experiment altogether.
  void replaced();
  void changed();
  void reviewed();
  void failed(const QString& message);

 private:
  class Edit;
  void assign(const Experiment& experiment);
  void take(Review review);

  Experiment experiment_;
  Experiment origin_;
  Experiment opened_;
  QString file_;
  QUndoStack history_;
  Review review_;
  Background<Review> reviewer_;
  Background<std::pair<QString, Experiment>> maker_;
  int gestures_ = 0;
};

}  // namespace kiln::ui

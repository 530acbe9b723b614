#pragma once

#include <QAction>
#include <QMessageBox>
#include <QTest>

#include "ui/plots/figure_view.h"
#include "ui/window/main_window.h"

namespace kiln::test {

/// Works the real window with the mouse and the keyboard.
class Driver {
 public:
  Driver();

  template <class Object>
  [[nodiscard]] Object* find(const QString& name) const {
    // Qt can tell only classes with Q_OBJECT apart.
    for (QObject* named : window.findChildren<QObject*>(name)) {
      if (auto* found = dynamic_cast<Object*>(named)) return found;
    }
    qFatal("the window has no %s", qPrintable(name));
  }

  /// The figure that a view shows, if it is of this kind.
  template <class Kind>
  [[nodiscard]] const Kind* figure(const QString& view) const {
    return dynamic_cast<const Kind*>(find<ui::FigureView>(view)->figure().get());
  }

  void click(const QString& button) const;
  /// Clicks the run button if that stands for the action, and otherwise triggers it as its menu does.
  void trigger(const QString& action) const;
  /// Replaces the text of an editor, and presses Enter. A setting is unfolded first.
  void type(const QString& editor, const QString& text) const;
  void showTab(ui::Tab tab) const;
  void unfoldSettings() const;
  void drop(const Path& file);
  /// Drops a model file, and stops its world at the start.
  void playPaused(const Path& model);
  /// Types a name into the next file dialog. Like a native one, it will not say which filter was chosen.
  static void saveNextAs(const Path& file, const std::function<void()>& then = {});
  /// Saves a view's figure through the File menu and the export dialog, and returns the file's content.
  [[nodiscard]] QByteArray exportFigure(const QString& view, int format, const Path& file) const;

  /// Has the next modal dialog dealt with as soon as it opens.
  static void onNextDialog(const std::function<void(QWidget*)>& deal);

  /// Has the next question answered.
  static void answer(QMessageBox::StandardButton choice);

  [[nodiscard]] const Experiment& experiment() const { return window.document().experiment(); }
  [[nodiscard]] const ui::RunController& run() const { return window.run(); }
  [[nodiscard]] bool reviewed() const { return window.document().reviewIsCurrent(); }

  [[nodiscard]] bool hasEnded() const {
    return run().state() == ui::RunController::State::Ended && run().snapshot().name.choice == ModelChoice::Best;
  }

  ui::MainWindow window;
};

void drag(QWidget* widget, QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {});
void hover(QWidget* widget, QPointF at);
Path galleryFile(const std::string& name);

}  // namespace kiln::test

#define AWAIT(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, 120'000)

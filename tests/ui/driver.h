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
    auto* found = window.findChild<Object*>(name);
    if (!found) qFatal("the window has no %s", qPrintable(name));
    return found;
  }

  /// The figure that a view shows, if it is of this kind.
  template <class Kind>
  [[nodiscard]] const Kind* figure(const QString& view) const {
    return dynamic_cast<const Kind*>(find<ui::FigureView>(view)->figure().get());
  }

  void click(const QString& button) const;
  /// Clicks the tool button of an action, or triggers one that is only in a menu.
  void trigger(const QString& action) const;
  /// Replaces the text of an editor, and presses Enter.
  void type(const QString& editor, const QString& text) const;
  void showTab(ui::MainWindow::Tab tab) const;
  void drop(const Path& file);
  /// Saves a view's figure through the File menu and the export dialog, and returns the file's content.
  [[nodiscard]] QByteArray exportFigure(const QString& view, int format, const Path& file) const;

  /// Has the next modal dialog dealt with as soon as it opens.
  static void onNextDialog(const std::function<void(QWidget*)>& deal);

  /// Has the next question answered.
  static void answer(QMessageBox::StandardButton choice);

  [[nodiscard]] const Experiment& experiment() const { return window.document().experiment(); }
  [[nodiscard]] const ui::RunController& run() const { return window.run(); }
  [[nodiscard]] bool reviewed() const { return window.document().reviewIsCurrent(); }

  ui::MainWindow window;
};

}  // namespace kiln::test

#define AWAIT(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, 120'000)

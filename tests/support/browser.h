#pragma once

#include <QJsonObject>
#include <QPointF>

#include "tests/support/process.h"

namespace kiln::test {

/// Headless Chromium on one page from disk, driven through a pipe.
class Browser {
 public:
  explicit Browser(const Path& page);
  ~Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  QJsonValue evaluate(const QString& script);
  /// Returns whether a script became true in time.
  bool await(const QString& script);
  QString textOf(const QString& id);

  /// With the mouse, at a share of an element's size.
  void click(const QString& id, QPointF at = {0.5, 0.5});
  /// In one jump: with the mouse or, on a phone, with a finger.
  void drag(const QString& id, QPointF from, QPointF to);
  /// Such as Qt::Key_Tab, on whatever has the focus.
  void press(Qt::Key key, Qt::KeyboardModifier modifier = Qt::NoModifier);
  /// In place of what a field holds.
  void paste(const QString& id, const QString& text);
  void chooseFile(const QString& id, const Path& file);

  /// A touch screen 390 pixels wide.
  void becomePhone();
  /// Whether nothing juts out of a phone's width, and no text is tiny.
  bool fitsPhone();
  /// Visits another page, and goes Back.
  void leaveAndReturn();
  /// Exceptions, and warnings and errors on the console.
  [[nodiscard]] const QStringList& problems() const { return problems_; }

 private:
  QJsonObject call(const QString& method, const QJsonObject& parameters = {});
  void visit(const Path& page);
  void awaitReady();
  /// Scrolls the element into view.
  QJsonObject pointOf(const QString& id, QPointF share);
  void mouse(const char* type, QJsonObject point);

  Process chromium_;
  QByteArray unread_;
  QString session_;
  int calls_ = 0;
  bool isPhone_ = false;
  QStringList problems_;
};

/// What a script returns in headless Firefox, on a page from disk once that is ready; or the error that it meets.
QString resultInFirefox(const Path& page, const std::string& script);

}  // namespace kiln::test

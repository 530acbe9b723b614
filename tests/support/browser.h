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
  /// With the mouse, at a share of an element's size.
  void click(const QString& id, QPointF at = {0.5, 0.5});
  void chooseFile(const QString& id, const Path& file);
  /// Exceptions, and warnings and errors on the console.
  [[nodiscard]] const QStringList& problems() const { return problems_; }

 private:
  QJsonObject call(const QString& method, const QJsonObject& parameters = {});

  Process chromium_;
  QByteArray unread_;
  QString session_;
  int calls_ = 0;
  QStringList problems_;
};

}  // namespace kiln::test

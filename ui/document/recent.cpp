#include "ui/document/recent.h"

#include <QFileInfo>
#include <QSettings>

namespace kiln::ui {
namespace {

QString keyOf(Recent::Kind kind) { return kind == Recent::Kind::Run ? "recent/runs" : "recent/experiments"; }

}  // namespace

QStringList Recent::list(Kind kind) {
  QStringList paths = QSettings().value(keyOf(kind)).toStringList();
  paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
  return paths;
}

void Recent::add(Kind kind, const QString& path) {
  QStringList paths = QStringList{QFileInfo(path).absoluteFilePath()} + list(kind);
  paths.removeDuplicates();
  QSettings().setValue(keyOf(kind), paths.mid(0, kept));
  Q_EMIT changed();
}

}  // namespace kiln::ui

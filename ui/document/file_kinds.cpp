#include "ui/document/file_kinds.h"

#include <QDir>
#include <QFileInfo>
#include <QMimeDatabase>
#include <QStandardPaths>

namespace kiln::ui {

QStringList patternsOf(FileKind kind) {
  switch (kind) {
    case FileKind::Experiment: return {"*.toml"};
    case FileKind::Model: return {"*.safetensors", "*.json"};
    case FileKind::Picture: return {"*.png", "*.jpg", "*.jpeg", "*.bmp", "*.gif"};
    case FileKind::Pattern: return {"*.rle", "*.cells"};
    case FileKind::Sound: return {"*.wav", "*.flac"};
    case FileKind::Table: return {"*.csv", "*.tsv", "*.txt", "*.dat"};
    case FileKind::Series: return {"*.ts", "*.npy"};
    case FileKind::Idx: return {"*idx3*", "*idx4*", "*.idx", "*.idx.gz"};
  }
  return {};
}

bool isOfKind(const QString& file, FileKind kind) { return QDir::match(patternsOf(kind), QFileInfo(file).fileName()); }

bool isText(const QString& file) {
  return QMimeDatabase().mimeTypeForFile(file, QMimeDatabase::MatchContent).inherits("text/plain");
}

QString fileFilter(const QString& name, std::initializer_list<FileKind> kinds) {
  QStringList patterns;
  for (const FileKind kind : kinds) patterns += patternsOf(kind);
  return QObject::tr("%1 (%2);;All files (*)").arg(name, patterns.join(' '));
}

Path userDataFolder() {
  return Path(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString()) / "kiln";
}

}  // namespace kiln::ui

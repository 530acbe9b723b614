#include "ui/document/example_files.h"

#include <QDir>
#include <QDirIterator>
#include <QImageReader>
#include <QRegularExpression>

#include <optional>

#include "engine/base/error.h"
#include "engine/io/grid_files.h"
#include "ui/document/file_kinds.h"

namespace kiln::ui {
namespace {

/// The file or folder beside this one whose name has one word in place of another, in any letter case.
std::optional<QFileInfo> partnerOf(const QFileInfo& file, const QString& word, const QString& otherWord) {
  const QRegularExpression whole("(?<![a-z])" + word + "(?![a-z])", QRegularExpression::CaseInsensitiveOption);
  if (!file.fileName().contains(whole)) return std::nullopt;
  const QString wanted = file.fileName().replace(whole, otherWord);
  for (const QFileInfo& other : file.dir().entryInfoList(QDir::AllEntries | QDir::NoDotAndDotDot)) {
    if (other.fileName().compare(wanted, Qt::CaseInsensitive) == 0) return other;
  }
  return std::nullopt;
}

std::optional<ExampleFiles> pairWith(const QFileInfo& file) {
  static const std::vector<std::pair<QString, QString>> words{{"starts", "targets"}, {"start", "target"},
                                                              {"inputs", "outputs"}, {"input", "output"},
                                                              {"before", "after"},   {"x", "y"}};
  const QString name = file.dir().dirName();
  for (const auto& [start, target] : words) {
    if (const auto targets = partnerOf(file, start, target))
      return ExampleFiles{name, file.absoluteFilePath(), targets->absoluteFilePath()};
    if (const auto starts = partnerOf(file, target, start))
      return ExampleFiles{name, starts->absoluteFilePath(), file.absoluteFilePath()};
  }
  return std::nullopt;
}

bool isArrayOfGrids(const QString& file) {
  try {
    return readArrayGrids(file.toStdString()).count() > 0;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

bool holdsExamples(const QString& path) {
  const QFileInfo file(path);
  if (file.isDir()) {
    const QStringList patterns = patternsOf(FileKind::Picture) + patternsOf(FileKind::Pattern) + QStringList{"*.npy"};
    const QFileInfoList inner = QDir(path).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot).mid(0, 8);
    const auto holdsGrids = [&](const QFileInfo& folder) {
      return QDirIterator(folder.filePath(), patterns, QDir::Files).hasNext();
    };
    return holdsGrids(file) || std::ranges::any_of(inner, holdsGrids);
  }
  if (file.suffix().compare("npy", Qt::CaseInsensitive) == 0) return isArrayOfGrids(path);
  return isOfKind(path, FileKind::Picture) && QImageReader(path).imageCount() > 1;
}

ExampleFiles examplesAround(const QString& path) {
  const QFileInfo file(QFileInfo(QDir::cleanPath(path)).absoluteFilePath());
  if (const auto pair = pairWith(file)) return *pair;
  const QFileInfoList inner =
      file.isDir() ? QDir(path).entryInfoList(QDir::AllEntries | QDir::NoDotAndDotDot) : QFileInfoList();
  if (const auto pair = inner.size() == 2 ? pairWith(inner.front()) : std::nullopt) return *pair;
  return {file.completeBaseName(), file.absoluteFilePath()};
}

}  // namespace kiln::ui

#pragma once

#include <QString>
#include <QStringList>

#include <initializer_list>

#include "engine/base/files.h"

/// The files that the window opens, and where it keeps its own.
namespace kiln::ui {

enum class FileKind : uint8_t { Experiment, Model, Picture, Pattern, Sound, Table, Series, Idx };

/// By its suffix, in any letter case.
bool isOfKind(const QString& file, FileKind kind);

/// By its content, for a table with a suffix of its own.
bool isText(const QString& file);
/// Such as "*.rle".
QStringList patternsOf(FileKind kind);

/// For a file dialog. It offers all files too.
QString fileFilter(const QString& name, std::initializer_list<FileKind> kinds);

/// For runs and sweeps, following the XDG rules.
Path userDataFolder();

}  // namespace kiln::ui

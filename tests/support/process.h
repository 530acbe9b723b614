#pragma once

#include <QProcess>

#include <map>

#include "engine/base/files.h"

namespace kiln::test {

/// A program that starts at once.
struct Process {
  Process(const QString& program, const QStringList& arguments, const std::map<QString, QString>& variables = {},
          const Path& folder = {});
  /// Waits for the end. It is -1 for a program that crashed or is not there.
  int status();

  QProcess process;
  QString out;
  QString errors;
};

struct Cli : Process {
  explicit Cli(const QStringList& arguments, const std::map<QString, QString>& variables = {});
};

/// kiln-cli within a shell command, which runs it as "$@".
struct CliInShell : Process {
  CliInShell(const QString& script, const QStringList& arguments);
};

}  // namespace kiln::test

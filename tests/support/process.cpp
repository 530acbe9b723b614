#include "tests/support/process.h"

#include <QCoreApplication>

namespace kiln::test {

Process::Process(const QString& program, const QStringList& arguments, const std::map<QString, QString>& variables,
                 const Path& folder) {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  for (const auto& [name, value] : variables) environment.insert(name, value);
  process.setProcessEnvironment(environment);
  process.setWorkingDirectory(folder.c_str());
  process.start(program, arguments);
}

int Process::status() {
  process.waitForFinished(300'000);
  out += process.readAllStandardOutput();
  errors += process.readAllStandardError();
  return process.error() == QProcess::UnknownError ? process.exitCode() : -1;
}

Cli::Cli(const QStringList& arguments, const std::map<QString, QString>& variables)
    : Process(QCoreApplication::applicationDirPath() + "/kiln-cli", arguments, variables) {}

CliInShell::CliInShell(const QString& script, const QStringList& arguments)
    : Process("sh", QStringList{"-c", script, "sh", QCoreApplication::applicationDirPath() + "/kiln-cli"} + arguments) {
}

}  // namespace kiln::test

#include <QApplication>
#include <QCommandLineParser>
#include <QDir>
#include <QFontDatabase>
#include <QTimer>

#include <csignal>

#include "app/library/devices.h"
#include "engine/base/log.h"
#include "engine/base/stop_signals.h"
#include "engine/base/system.h"
#include "ui/window/main_window.h"

namespace {

/// The archive brings a font, for machines that have none.
void addBundledFonts() {
  for (const QFileInfo& font : QDir(kiln::dataFolder() / "fonts").entryInfoList({"*.ttf"}))
    QFontDatabase::addApplicationFont(font.filePath());
}

}  // namespace

int main(int argc, char** argv) {
  // Help and the version need no display.
  const bool onlyPrints = std::any_of(argv + 1, argv + argc, [](const char* argument) {
    return QStringList{"-h", "--help", "--help-all", "-v", "--version"}.contains(argument);
  });
  const std::unique_ptr<QCoreApplication> application =
      onlyPrints ? std::make_unique<QCoreApplication>(argc, argv) : std::make_unique<QApplication>(argc, argv);
  QApplication::setOrganizationName("kiln");
  QApplication::setApplicationName("kiln");
  QApplication::setApplicationVersion(QString::fromStdString(kiln::version()));
  QCommandLineParser parser;
  parser.setApplicationDescription("A workbench for learned circuits and signals. kiln-cli works without a display.");
  parser.addHelpOption();
  parser.addVersionOption();
  parser.addPositionalArgument(
      "file", "An experiment, run, sweep, model, picture, Life pattern, sound or table to open.", "[file]");
  parser.process(*application);
  QApplication::setDesktopFileName("kiln");
  addBundledFonts();
  if (const kiln::Path folder = kiln::stateFolder(); !folder.empty()) kiln::logging::keepIn(folder / "kiln.log");

  kiln::ui::MainWindow window(
      {[] { return kiln::surveyDevices(); },
       [](const std::string& name, int threads) { return kiln::openDevice(name, {.threads = threads}); }});
  kiln::catchStopSignals();
  std::signal(SIGPIPE, SIG_IGN);  // The window has no pipe of its own whose end would mean anything.
  QTimer signalWatch;
  QObject::connect(&signalWatch, &QTimer::timeout, &window, [&] {
    if (kiln::stopAsked()) window.leave();
  });
  signalWatch.start(200);
  window.show();
  if (!parser.positionalArguments().isEmpty()) window.open(parser.positionalArguments().first());
  return QApplication::exec();
}

#include <QApplication>
#include <QCommandLineParser>

#include "app/setup/devices.h"
#include "engine/base/system.h"
#include "ui/window/main_window.h"

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("kiln");
  QApplication::setApplicationName("kiln");
  QApplication::setApplicationVersion(QString::fromStdString(kiln::version()));
  QCommandLineParser parser;
  parser.setApplicationDescription("A workbench for differentiable logic cellular automata.");
  parser.addHelpOption();
  parser.addVersionOption();
  parser.addPositionalArgument("file", "An experiment, a run folder or a picture to open.", "[file]");
  parser.process(application);

  kiln::ui::MainWindow window(
      {[] { return kiln::surveyDevices(); },
       [](const std::string& name, int threads) { return kiln::openDevice(name, {.threads = threads}); }});
  window.show();
  if (!parser.positionalArguments().isEmpty()) window.open(parser.positionalArguments().first());
  return QApplication::exec();
}

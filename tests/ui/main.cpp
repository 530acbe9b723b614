#include <QApplication>

#include "tests/support/suite.h"

int main(int argc, char** argv) {
  if (qEnvironmentVariableIsEmpty("KILN_TEST_DISPLAY")) qputenv("QT_QPA_PLATFORM", "offscreen");
  for (const char* folder : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"})
    qputenv(folder, kiln::test::scratchFolder().c_str());
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("kiln");
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  return kiln::test::runSuites(argc, argv);
}

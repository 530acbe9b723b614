#include <QCoreApplication>

#include "tests/support/suite.h"

int main(int argc, char** argv) {
  qputenv("XDG_CACHE_HOME", kiln::test::scratchFolder().c_str());
  const QCoreApplication application(argc, argv);
  return kiln::test::runSuites(argc, argv);
}

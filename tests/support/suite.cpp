#include "tests/support/suite.h"

#include <QTemporaryDir>

#include <map>

#include "tests/support/devices.h"

namespace kiln::test {
namespace {

std::map<std::string, std::function<std::unique_ptr<QObject>()>>& suites() {
  static std::map<std::string, std::function<std::unique_ptr<QObject>()>> all;
  return all;
}

bool anySkipped = false;

}  // namespace

bool addSuite(const char* file, std::function<std::unique_ptr<QObject>()> make) {
  const std::string stem = Path(file).stem();
  return suites().emplace(stem.substr(0, stem.rfind("_test")), std::move(make)).second;
}

int runSuites(int argc, char** argv) {
  if (argc > 1 && !suites().contains(argv[1])) qFatal("there is no suite %s", argv[1]);
  int failures = 0;
  for (const auto& [name, make] : suites()) {
    if (argc > 1 && name != argv[1]) continue;
    failures += argc > 1 ? QTest::qExec(make().get(), argc - 1, argv + 1) : QTest::qExec(make().get());
  }
  // Leaks are reported only when the device closes.
  const int complaints = closeDevices();
  if (failures + complaints > 0) return 1;
  constexpr int skippedStatus = 77;  // As CTest is told.
  return anySkipped ? skippedStatus : 0;
}

Path scratchFolder() {
  static const QTemporaryDir root;
  Path folder = unusedPath(Path(root.path().toStdString()) / "case");
  std::filesystem::create_directories(folder);
  return folder;
}

Path writeScratchFile(const std::string& name, std::string_view content) {
  Path file = scratchFolder() / name;
  replaceFile(file, content, Durability::Cached);
  return file;
}

bool skipsWithoutReference() {
  if (std::filesystem::exists(referenceFolder() / "golden")) return false;
  anySkipped = true;
  return true;
}

Path referenceFolder() {
  return qEnvironmentVariable("KILN_REFERENCE_DIR", KILN_SOURCE_DIR "/../shared").toStdString();
}

}  // namespace kiln::test

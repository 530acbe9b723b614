#pragma once

#include <QTest>

#include <functional>
#include <memory>

#include "engine/base/error.h"
#include "engine/base/files.h"

namespace kiln::test {

/// Registers a Qt Test class as the suite that its file is named after.
bool addSuite(const char* file, std::function<std::unique_ptr<QObject>()> make);

/// Runs the suite named by the first argument, passing Qt Test the rest; without one, runs them all.
int runSuites(int argc, char** argv);

/// A new empty folder, which is removed when the program ends.
Path scratchFolder();
Path writeScratchFile(const std::string& name, std::string_view content);

/// The folder of golden files and public data: KILN_REFERENCE_DIR, or `shared` beside the sources.
Path referenceFolder();
/// Whether that folder is absent. If so, a suite that has no failure ends as skipped.
bool skipsWithoutReference();

/// The message of the exception that an action throws, or "" if it throws none of that type.
template <class Thrown = Error>
QString messageOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Thrown& error) {
    return QString::fromUtf8(error.what());
  }
  return {};
}

}  // namespace kiln::test

#define KILN_SUITE(Class)                                \
  [[maybe_unused]] static const bool registered##Class = \
      kiln::test::addSuite(__FILE__, [] { return std::make_unique<Class>(); })

#define VERIFY_CONTAINS(text, part)                                                                                 \
  do {                                                                                                              \
    const QString checkedText = QString() + (text);                                                                 \
    QVERIFY2(checkedText.contains(part), qPrintable(QStringLiteral("\"%1\" lacks \"%2\"").arg(checkedText, part))); \
  } while (false)

#define SKIP_WITHOUT_REFERENCE() \
  if (kiln::test::skipsWithoutReference()) QSKIP("the reference folder is absent")

#include <QCoreApplication>

#include "tests/support/process.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

/// A machine whose package manager, a script, has everything but CMake and Ninja. Any other call to it is recorded.
Path machineWith(const std::string& release) {
  Path folder = scratchFolder();
  replaceFile(folder / "os-release", release);
  for (const char* program : {"dpkg-query", "pacman", "rpm", "apt-get", "dnf", "sudo"}) {
    replaceFile(folder / program,
                "#!/bin/sh\n"
                "case $1 in -W | -T | -q) ;; *) echo \"$@\" >> \"$(dirname \"$0\")/calls\"; exit ;; esac\n"
                "case $@ in *cmake | *ninja*) exit 1 ;; *) echo installed ;; esac\n");
    std::filesystem::permissions(folder / program, std::filesystem::perms::owner_all);
  }
  return folder;
}

Process installOn(const Path& machine) {
  return {KILN_SOURCE_DIR "/packaging/install.sh",
          {"build", "test"},
          {{"KILN_OS_RELEASE", (machine / "os-release").c_str()},
           {"PATH", QString(machine.c_str()) + ":" + qEnvironmentVariable("PATH")}}};
}

}  // namespace

class ShellTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void otherDistributionsAreToldOneCommand_data() {
    QTest::addColumn<QString>("release");
    QTest::addColumn<QString>("told");
    QTest::newRow("Mint") << "ID=linuxmint\nID_LIKE=\"ubuntu debian\""
                          << "sudo apt-get install --no-install-recommends cmake ninja-build\n";
    QTest::newRow("Arch") << "ID=arch" << "sudo pacman -S --needed cmake ninja\n";
    QTest::newRow("Rocky") << "ID=rocky\nID_LIKE=\"rhel centos fedora\"" << "sudo dnf install cmake ninja-build\n";
    QTest::newRow("Fedora") << "ID=fedora" << "fedora does not package: VkFFT\n";
    QTest::newRow("NixOS") << "ID=nixos" << "no package names for nixos";
  }

  void otherDistributionsAreToldOneCommand() {
    QFETCH(const QString, release);
    QFETCH(const QString, told);
    const Path machine = machineWith(release.toStdString());
    Process install = installOn(machine);
    QCOMPARE(install.status(), 0);
    VERIFY_CONTAINS(install.errors, told);
    QVERIFY(!std::filesystem::exists(machine / "calls"));
  }

  void debianInstallsWhatIsMissing() {
    const Path machine = machineWith("ID=debian");
    QCOMPARE(installOn(machine).status(), 0);
    VERIFY_CONTAINS(readFile(machine / "calls").c_str(), "install --no-install-recommends -y -qq cmake ninja-build\n");
  }

  void bashCompletesAWord_data() {
    QTest::addColumn<QStringList>("words");
    QTest::addColumn<QString>("choices");
    QTest::newRow("command") << QStringList{"s"} << "sweep|simulate|spectrum|";
    QTest::newRow("option") << QStringList{"train", "life", "--se"} << "--seed|--set|";
    QTest::newRow("preset or file") << QStringList{"train", "--verbose", "mn"} << "mnist|mnist_trees|mn e.toml|";
    QTest::newRow("file") << QStringList{"predict", "run", "mn"} << "mn e.toml|";
    QTest::newRow("choice") << QStringList{"export", "run", "--format", "v"} << "verilog|";
    QTest::newRow("key") << QStringList{"train", "--set", "train.it"} << "train.iterations=|";
    QTest::newRow("no command") << QStringList{"trian", ""} << "|";
  }

  void bashCompletesAWord() {
    QFETCH(const QStringList, words);
    QFETCH(const QString, choices);
    const QString script =
        "source \"$0\"; COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1));"
        "_kiln_cli \"$1\" \"${@: -1}\"; printf '%s|' \"${COMPREPLY[@]}\"";
    const QStringList start{"-c", script, KILN_SOURCE_DIR "/packaging/completion/kiln-cli.bash",
                            QCoreApplication::applicationDirPath() + "/kiln-cli"};
    Process bash("bash", start + words, {}, writeScratchFile("mn e.toml", "").parent_path());
    QCOMPARE(bash.status(), 0);
    QCOMPARE(bash.out, choices);
  }

  void noLibraryIsLoadedFromTheWorkingFolder() {
    const Path folder = writeScratchFile("libstdc++.so.6", "not a library").parent_path();
    QCOMPARE(Process(QCoreApplication::applicationDirPath() + "/kiln-cli", {"--version"}, {}, folder).status(), 0);
  }

  void theManualPageHasEachCommandWithItsOptions() {
    Cli manual({"manual"});
    QCOMPARE(manual.status(), 0);
    Process man("man", {"--warnings", "-l", writeScratchFile("kiln-cli.1", manual.out.toStdString()).c_str()},
                {{"LC_ALL", "C"}});
    QCOMPARE(man.status(), 0);
    QCOMPARE(man.errors, "");
    VERIFY_CONTAINS(man.out.simplified(), "predict model data --out VALUE Apply a trained");
    VERIFY_CONTAINS(man.out.simplified(), "--soft Run the soft gates");
    QVERIFY(!man.out.contains("sweep-job"));
  }
};

KILN_SUITE(ShellTest);

}  // namespace kiln::test

#include "shell_test.moc"

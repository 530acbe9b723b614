#include <QRegularExpression>

#include "engine/models/family.h"
#include "tests/support/suite.h"

namespace kiln::test {

namespace {

/// The text of each file, by its path.
const QMap<QString, QString>& productSources() {
  static const QMap<QString, QString> sources = [] {
    QMap<QString, QString> all;
    for (const char* top : {"engine", "gpu", "ui", "app"}) {
      for (const auto& entry : std::filesystem::recursive_directory_iterator(Path(KILN_SOURCE_DIR) / top)) {
        if (entry.path().extension() == ".h" || entry.path().extension() == ".cpp")
          all[entry.path().lexically_relative(KILN_SOURCE_DIR).c_str()] = QString::fromStdString(readFile(entry));
      }
    }
    return all;
  }();
  return sources;
}

QStringList filesWith(const QRegularExpression& pattern) {
  QStringList files;
  for (const auto& [file, text] : productSources().asKeyValueRange()) {
    if (text.contains(pattern)) files << file;
  }
  return files;
}

}  // namespace

class LayersTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void includesPointOneWay() {
    // A layer may include itself and those of a lower rank.
    const QMap<QString, int> ranks{
        {"engine/base", 0},  {"engine/tensor", 1}, {"engine/compile", 2},   {"engine/cpu", 3},
        {"engine/nn", 4},    {"engine/io", 4},     {"engine/signal", 4},    {"engine/circuit", 4},
        {"resources", 0},    {"engine/train", 5},  {"engine/data", 5},      {"engine/automata", 6},
        {"engine/gates", 7}, {"engine/export", 8}, {"engine/models", 9},    {"engine/experiment", 10},
        {"engine/runs", 11}, {"engine/bench", 12}, {"engine/commands", 12}, {"gpu", 13},
        {"ui", 13},          {"app", 14}};
    const auto layerOf = [](const QString& path) { return path.section('/', 0, path.startsWith("engine/") ? 1 : 0); };
    const QRegularExpression include("#include ([\"<])([^\">]+)");
    int checked = 0;
    for (const auto& [file, text] : productSources().asKeyValueRange()) {
      for (const QRegularExpressionMatch& match : include.globalMatch(text)) {
        const QString header = match.captured(2);
        bool allowed =
            layerOf(header) == layerOf(file) || ranks.value(layerOf(header), 99) < ranks.value(layerOf(file), -1);
        if (match.captured(1) == "<") {
          const bool vulkan = header.contains(QRegularExpression("^(volk|vulkan|vkFFT|glslang)"));
          allowed = header.startsWith('Q') ? file.startsWith("ui/") || file.startsWith("app/gui/")
                                           : !vulkan || file.startsWith("gpu/");
        }
        QVERIFY2(allowed, qPrintable(file + " includes " + header));
        ++checked;
      }
    }
    QVERIFY(checked > 500);
  }

  void aFamilyIsNamedInOneTable() {
    for (const ModelFamily* family : modelFamilies()) {
      const QString name = QString::fromStdString(family->about().name);
      const QRegularExpression use("\\b" + name + "::|namespace (kiln::)?" + name + "\\b|models/" + name + "/|== \"" +
                                   name + '"');
      QStringList files = filesWith(use);
      files.removeIf([&](const QString& file) { return file.contains("/models/" + name + "/"); });
      // The views of gates edit the layers of gates.
      if (name == "logic_ca") files.removeIf([](const QString& file) { return file.startsWith("ui/gates/"); });
      // Lanes are stored as a layout of that model.
      if (name == "logic_ca") files.removeOne("engine/models/logic_lanes/family.cpp");
      QCOMPARE(files, QStringList{"app/library/families.cpp"});
    }
  }

  void aTaskIsNamedInOneTable() {
    for (const automata::GoalKind& goal : automata::goalKinds()) {
      const QString name = QString::fromStdString(goal.name);
      QStringList files = filesWith(QRegularExpression("\\b" + name + "Kind\\(|[=!]= \"" + name + '"'));
      files.removeIf([&](const QString& file) { return file.startsWith("engine/automata/goals/" + name + "."); });
      QCOMPARE(files, QStringList{"engine/automata/goals/table.cpp"});
    }
  }
};

KILN_SUITE(LayersTest);

}  // namespace kiln::test

#include "layers_test.moc"

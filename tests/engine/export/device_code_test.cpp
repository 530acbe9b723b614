#include <QRegularExpression>
#include <QTest>

#include "engine/data/schema.h"
#include "tests/engine/export/harness.h"
#include "tests/support/exports.h"
#include "tests/support/suite.h"

namespace kiln::test::device_code {
namespace {

constexpr const char* oddClass = "a\"?\?/*\\é%s";
const QString strictly = " -pedantic -Wall -Wextra -Wshadow -Wdouble-promotion -Werror ";

/// A file to train on and to predict, and its cases as the harness reads them.
struct Sample {
  Path file;
  QStringList cases;
  std::vector<std::string> settings{};
};

Sample seriesSample(const std::string& third) {
  Sample sample{writeScratchFile("series.ts", sampleSeries(third)), {}};
  for (const QString& line : QString::fromStdString(sampleSeries(third)).split('\n', Qt::SkipEmptyParts).mid(2)) {
    const QStringList first = line.section(':', 0, 0).split(',');
    const QStringList second = line.section(':', 1, 1).split(',');
    QString cells = QString::number(first.size());
    for (int step = 0; step < first.size(); ++step) cells += " " + first[step] + " " + second[step];
    sample.cases << cells.replace('?', "nan");
  }
  return sample;
}

/// Each row of the log, or for a forecast all rows up to each one that ends a window.
Sample logSample(const std::string& goal, double middle = 50) {
  constexpr int window = 12;
  const std::string target = goal == "classify" ? "sky" : "level";
  Sample sample{writeScratchFile("log.csv", sampleLog(middle)), {}, {"data.goal=" + goal, "data.target=" + target}};
  if (goal == "forecast") sample.settings.insert(sample.settings.end(), {"data.window=12", "data.horizon=3"});
  QStringList rows;
  for (const QString& line : QString::fromStdString(sampleLog(middle)).split('\n', Qt::SkipEmptyParts).mid(1)) {
    QStringList cells = line.split(',').mid(1);
    cells[1].prepend('=');
    cells.replaceInStrings(QRegularExpression("^$"), "nan");
    if (goal != "forecast") cells.removeAt(goal == "classify" ? 1 : 2);
    rows << cells.join(' ');
    if (goal != "forecast") sample.cases << "1 " + rows.back();
    if (goal == "forecast" && rows.size() >= window)
      sample.cases << QString("%1 %2").arg(rows.size()).arg(rows.join(' '));
  }
  return sample;
}

TensorFile trainedOn(const Sample& sample, const std::string& preset, std::vector<std::string> settings) {
  settings.insert(settings.end(), sample.settings.begin(), sample.settings.end());
  settings.push_back("data.train=" + sample.file.string());
  return brieflyTrained(preset, settings);
}

/// A line for each case. The model is a unit of its own, and links without the maths library.
QStringList printed(const TensorFile& model, const QStringList& cases, const QString& flags = {}) {
  const Path folder = exportedFile(model, ModelFormat::C).parent_path();
  replaceFile(folder / "main.c", predictHarness);
  replaceFile(folder / "cases", cases.join('\n').toStdString());
  return shell(folder,
               "clang++ -x c++ -fsyntax-only -Wall -Wextra -Werror model.c && cc -std=c99 -fsanitize=undefined" +
                   strictly + flags + " main.c model.c -o main && ./main < cases")
      .split('\n', Qt::SkipEmptyParts);
}

/// To within 2e-4 of a probability, or of the target's spread.
void compareWithPredict(const TensorFile& model, const Sample& sample, const QString& flags = {}, int stride = 1) {
  const data::Schema schema = data::Schema::fromJson(model.text("schema"), "");
  const std::vector<std::vector<double>> expected = predicted(model, sample.file);
  const QStringList lines = printed(model, sample.cases, flags);
  QVERIFY2(lines.size() == std::ssize(expected), qPrintable(lines.join('\n')));
  for (int index = 0; index < lines.size(); index += stride) {
    std::vector<double> answers;
    for (const QString& word : lines[index].section('=', 0, 0).split(' ', Qt::SkipEmptyParts))
      answers.push_back(word.toDouble());
    const double difference = largestDifference(answers, expected[index]);
    QVERIFY2(difference < 2e-4 * schema.targetDeviation,
             qPrintable(QString("case %1 is off by %2").arg(index).arg(difference)));
    if (schema.classes.empty()) continue;
    const auto best = std::ranges::max_element(expected[index]) - expected[index].begin();
    QCOMPARE(lines[index].section('=', 1).toStdString(), schema.classes[best]);
  }
}

int numberAfter(const QString& pattern, const QString& text) {
  return QRegularExpression(pattern).match(text).captured(1).toInt();
}

void checkOnCortexM4(const TensorFile& model) {
  const Path file = exportedFile(model, ModelFormat::C);
  const QString source = QString::fromStdString(readFile(file));
  const QString compiler =
      QString(armCompiler) + " -mfloat-abi=hard -mfpu=fpv4-sp-d16 -Os -DKILN_PREDICT_ONLY" + strictly;
  const auto run = [&](const QString& command) { return shell(file.parent_path(), command).simplified(); };
  QCOMPARE(run(compiler + "-fstack-usage -c model.c"), "");
  QCOMPARE(run(compiler + "-Wl,--entry=kiln_predict model.o -lgcc -o model.elf"), "");
  if (source.contains("KILN_VALUE float"))
    QCOMPARE(run("arm-none-eabi-nm --undefined-only model.o | sed -E '/ mem(set|cpy|move)$/d'"), "");

  const QStringList sizes = run("arm-none-eabi-size model.elf | tail -1").split(' ');
  const int flash = sizes[0].toInt() + sizes[1].toInt();
  const int ram = sizes[1].toInt() + sizes[2].toInt();
  const int allFrames = run("awk '{ sum += $2 } END { print sum }' model.su").toInt();
  const int statedFlash = numberAfter("(\\d+) bytes of flash", source);
  const int statedRam = numberAfter("(\\d+) of static RAM", source);
  QVERIFY2(flash <= statedFlash && statedFlash <= flash + 2500,
           qPrintable(QString("%1 for %2").arg(statedFlash).arg(flash)));
  QVERIFY2(ram <= statedRam && statedRam <= ram + 64, qPrintable(QString("%1 for %2").arg(statedRam).arg(ram)));
  QVERIFY(allFrames > 0 && allFrames <= numberAfter("(\\d+) of stack", source));
  if (const int state = numberAfter("kiln_state takes (\\d+)", source); source.contains("kiln_state")) {
    replaceFile(file.parent_path() / "state.c",
                "#include \"model.c\"\nchar same[sizeof(kiln_state) == " + std::to_string(state) + " ? 1 : -1];\n");
    QCOMPARE(run(compiler + "-fsyntax-only state.c"), "");
  }
}

}  // namespace

class DeviceCodeTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void linossAnswersAsPredictDoes() {
    for (const std::string method : {"im", "imex", "damped"}) {
      const Sample sample = seriesSample(method == "imex" ? "" : oddClass);
      const TensorFile model =
          trainedOn(sample, "linoss",
                    {"model.method=" + method, method == "damped" ? "model.time_channel=false" : "model.blocks=3"});
      compareWithPredict(model, sample);
      // Every second series has no gaps.
      compareWithPredict(model, sample, "-DSTREAM", 2);
      checkOnCortexM4(model);
    }
  }

  void aStepAtATimeHoldsTheValueBeforeAGap() {
    const TensorFile model = trainedOn(seriesSample("odd"), "linoss", {});
    const QStringList lines =
        printed(model, {"3 1 38 nan 44 0 nan", "3 1 38 1 44 0 44", "3 1 38 0.5 44 0 44"}, "-DSTREAM");
    QCOMPARE(lines.at(0), lines.at(1));
    QVERIFY(lines.at(0) != lines.at(2));
  }

  void aForecastReadsWordsAndGaps() {
    const Sample sample = logSample("forecast");
    const TensorFile model = trainedOn(sample, "forecast", {});
    compareWithPredict(model, sample);
    compareWithPredict(model, sample, "-DSTREAM");
    checkOnCortexM4(model);
    QCOMPARE(printed(model, {"1 5 =rain 50"}, "-DSTREAM"), QStringList("=refused"));
  }

  void networksAnswerAsPredictDoes_data() {
    QTest::addColumn<QString>("layers");
    QTest::addColumn<QString>("inputs");
    QTest::newRow("plain") << "linear 24, batchnorm, relu, dropout 0.1, linear 9, layernorm, gelu, linear 30, tanh"
                           << "scaled";
    QTest::newRow("mixed") << "linear 12, sigmoid, logic 31, groupsum 3" << "onehot";
    QTest::newRow("logic") << "logic 200, logic 100, groupsum 5" << "thermometer";
  }

  void networksAnswerAsPredictDoes() {
    QFETCH(QString, layers);
    QFETCH(QString, inputs);
    for (const Sample& sample :
         {logSample("classify"), logSample("regress"), logSample("forecast"), seriesSample(oddClass)}) {
      const TensorFile model =
          trainedOn(sample, "network",
                    {"model.layers=" + layers.toStdString(), "model.inputs=" + inputs.toStdString(),
                     inputs == "scaled" ? "train.rate=0.003" : "train.rate=0.3"});
      compareWithPredict(model, sample);
      checkOnCortexM4(model);
    }
  }

  void valuesFarFromZeroAreDoubles() {
    for (const Sample& sample : {logSample("classify", 3e8), logSample("regress", 3e8)}) {
      const TensorFile model = trainedOn(sample, "network", {});
      compareWithPredict(model, sample);
      checkOnCortexM4(model);
    }
    const Sample sample = logSample("forecast", 3e8);
    compareWithPredict(trainedOn(sample, "forecast", {}), sample, "-DKILN_VALUE=double");
  }

  void whatHasNoAnswerIsRefused() {
    const TensorFile model = trainedOn(logSample("regress"), "network", {});
    QCOMPARE(printed(model, {"0", "2 5 =rain 5 =rain", "1 inf =rain"}), QStringList(3, "=refused"));
    const QStringList lines = printed(model, {"1 5 =fog", "1 5 nan", "1 5 =rai", "1 5 =rain"});
    QCOMPARE(lines.count(lines.at(0)), 3);
  }
};

KILN_SUITE(DeviceCodeTest);

}  // namespace kiln::test::device_code

#include "device_code_test.moc"

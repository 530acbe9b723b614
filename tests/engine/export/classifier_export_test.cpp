#include <QJsonArray>
#include <QRegularExpression>
#include <QTest>

#include "engine/data/pictures/strokes.h"
#include "tests/support/browser.h"
#include "tests/support/exports.h"
#include "tests/support/pictures.h"
#include "tests/support/suite.h"

namespace kiln::test::classifier_export {
namespace {

/// Reads pictures, and prints each one's class from both functions, and its counts.
constexpr const char* classifierHarness = R"(#include <stdio.h>
#define KILN_DECLARATIONS_ONLY
#include "model.c"
int main(void) {
  static uint8_t pixels[KILN_BATCH][KILN_HEIGHT * KILN_WIDTH * KILN_CHANNELS];
  static kiln_block inputs[KILN_INPUTS];
  int32_t classes[KILN_BATCH], counts[KILN_CLASSES];
  for (int pictures; (pictures = (int)fread(pixels, sizeof pixels[0], KILN_BATCH, stdin)) > 0;) {
    kiln_pack(pixels[0], pictures, inputs);
    kiln_classify_packed(inputs, classes);
    for (int p = 0; p < pictures; ++p) {
      printf("%d %d", (int)classes[p], kiln_classify(pixels[p], counts));
      for (int c = 0; c < KILN_CLASSES; ++c) printf(" %d", (int)counts[c]);
      printf("\n");
    }
  }
}
)";

constexpr const char* floatHarness = R"(#include <stdio.h>
#include "model.c"
int main(void) {
  uint8_t pixels[KILN_STEPS * KILN_CHANNELS];
  kiln_value values[sizeof pixels], answers[KILN_ANSWERS];
  while (fread(pixels, sizeof pixels, 1, stdin) == 1) {
    for (size_t i = 0; i < sizeof pixels; ++i) values[i] = pixels[i];
    kiln_predict(values, KILN_STEPS, answers);
    for (int c = 0; c < KILN_ANSWERS; ++c) printf("%.8f ", (double)answers[c]);
    printf("\n");
  }
}
)";

constexpr double temperature = 4;

TensorFile trainedOnLines(const QString& layers, std::vector<std::string> more = {}) {
  more.insert(more.end(),
              {trainingLines(), "model.layers=" + layers.toStdString(), "train.batch=32", "train.rate=0.2"});
  return brieflyTrained("mnist", more);
}

/// Lines, and noise, on which counts often tie.
data::Cases casesToTry() {
  data::Cases cases = linePictures(300, 9);
  std::vector<uint8_t> pixels = *cases.pixels;
  Random random(2);
  for (uint8_t& pixel : std::span(pixels).last(pixels.size() / 2)) pixel = static_cast<uint8_t>(random.below(256));
  cases.setPixels(pixels);
  return cases;
}

/// The numbers of each line that a harness prints for the cases.
std::vector<std::vector<double>> printedBy(const char* harness, const TensorFile& model, const QString& units) {
  const Path folder = exportedFile(model, ModelFormat::C).parent_path();
  const data::Cases cases = casesToTry();
  replaceFile(folder / "main.c", harness);
  replaceFile(folder / "cases", std::string(cases.pixels->begin(), cases.pixels->end()));
  const QString output =
      shell(folder,
            "clang++ -x c++ -fsyntax-only -Wall -Wextra -Werror model.c && cc -std=c99 -pedantic -Wall -Wextra "
            "-Wshadow -Werror -fsanitize=undefined " +
                units + " -o main && ./main < cases");
  std::vector<std::vector<double>> rows;
  for (const QString& line : output.split('\n', Qt::SkipEmptyParts)) {
    rows.emplace_back();
    for (const QString& word : line.split(' ', Qt::SkipEmptyParts)) rows.back().push_back(word.toDouble());
  }
  if (std::ssize(rows) != cases.count()) qWarning("%s", qPrintable(output));
  return rows;
}

std::vector<std::vector<double>> predictedFor(const TensorFile& model, const data::Cases& cases) {
  return predicted(model, writeIdxPictures(scratchFolder(), "other", cases));
}

std::vector<double> sharesOf(std::span<const double> counts) {
  std::vector<double> shares;
  double total = 0;
  for (const double count : counts) total += shares.emplace_back(std::exp(count / temperature));
  for (double& share : shares) share /= total;
  return shares;
}

std::vector<double> shownShares(Browser& browser) {
  std::vector<double> shares;
  for (const QJsonValueRef share :
       browser.evaluate("[...document.querySelectorAll('data')].map((cell) => Number(cell.value))").toArray())
    shares.push_back(share.toDouble());
  return shares;
}

}  // namespace

class ClassifierExportTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void cAndVerilogAnswerAsPredictDoes_data() {
    QTest::addColumn<QString>("layers");
    QTest::addColumn<QString>("inputs");
    QTest::newRow("wired") << "wired 140" << "thermometer";
    QTest::newRow("one output a class") << "wired 20, logic 4" << "onehot";
    QTest::newRow("trees") << "trees 4 3x3 padded, trees 6 3x3 padded, forest 50" << "thermometer";
    QTest::newRow("trees alone") << "trees 3 4x4" << "onehot";
  }

  void cAndVerilogAnswerAsPredictDoes() {
    QFETCH(QString, layers);
    QFETCH(QString, inputs);
    const TensorFile model =
        trainedOnLines(layers + ", groupsum 4", {"model.inputs=" + inputs.toStdString(), "model.levels=3"});
    const std::vector<std::vector<double>> expected = predictedFor(model, casesToTry());
    const std::vector<std::vector<double>> rows = printedBy(classifierHarness, model, "main.c model.c");
    QCOMPARE(rows.size(), expected.size());
    for (size_t index = 0; index < rows.size(); ++index) {
      const auto best = static_cast<double>(std::ranges::max_element(expected[index]) - expected[index].begin());
      QVERIFY(rows[index][0] == best && rows[index][1] == best);
      QVERIFY(largestDifference(sharesOf(std::span(rows[index]).subspan(2)), expected[index]) < 1e-5);
    }

    const Path verilog = exportedFile(model, ModelFormat::Verilog);
    VERIFY_CONTAINS(readFile(verilog).c_str(), "40 pictures of noise");
    QCOMPARE(shell(verilog.parent_path(), "iverilog -o bench model.v && vvp -n bench | head -1"), "PASS\n");
    VERIFY_CONTAINS(shell(verilog.parent_path(),
                          "sed -i \"s/ >= 8'd/ < 8'd/\" model.v && iverilog -o bench model.v && vvp -n bench"),
                    "FAIL");
  }

  void theCFitsAMicrocontrollerAsItStates() {
    const Path file = exportedFile(trainedOnLines("wired 600, groupsum 4"), ModelFormat::C);
    const QStringList sizes =
        shell(file.parent_path(), QString(armCompiler) +
                                      " -Os -DKILN_PREDICT_ONLY -Werror "
                                      "-Wstack-usage=128 -Wl,--entry=kiln_classify model.c -lgcc && "
                                      "arm-none-eabi-size a.out | tail -1")
            .simplified()
            .split(' ');
    const QRegularExpressionMatch stated =
        QRegularExpression("(\\d+) bytes of flash, (\\d+) of static RAM").match(readFile(file).c_str());
    QVERIFY2(sizes[0].toInt() > 1000 && sizes[0].toInt() + sizes[1].toInt() <= stated.captured(1).toInt(),
             qPrintable(sizes.join(' ')));
    QVERIFY(sizes[1].toInt() + sizes[2].toInt() <= stated.captured(2).toInt());
  }

  void networksWithFloatsAnswerAsPredictDoes() {
    for (const TensorFile& model :
         {trainedOnLines("conv 3 3x3 padded, batchnorm, maxpool 2, tanh, conv 4 2x2, layernorm, meanpool 2",
                         {"model.inputs=scaled"}),
          trainedOnLines("trees 3 3x3 padded, conv 2 2x2, sigmoid, wired 20, forest 9")}) {
      const std::vector<std::vector<double>> expected = predictedFor(model, casesToTry());
      const std::vector<std::vector<double>> rows = printedBy(floatHarness, model, "main.c");
      QCOMPARE(rows.size(), expected.size());
      for (size_t index = 0; index < rows.size(); ++index)
        QVERIFY(largestDifference(rows[index], expected[index]) < 1e-3);
    }
  }

  void aRunGivesItsOwnPicturesToTheBenchAndOnRequestToThePage() {
    const Path folder = scratchFolder();
    const QString run = (folder / "run").c_str();
    QCOMPARE(Cli({"train", "mnist", "--device=cpu", "--out", run, "--set", trainingLines().c_str(), "--set",
                  "model.layers=wired 45, groupsum 4", "--set", "train.iterations=100"})
                 .status(),
             0);
    Cli verilog({"export", run, "--format", "verilog", "--out", (folder / "model.v").c_str()});
    QCOMPARE(verilog.status(), 0);
    VERIFY_CONTAINS(verilog.out, "1 deep before the counting");
    VERIFY_CONTAINS(verilog.out, "40 pictures from the data");
    QCOMPARE(shell(folder, "iverilog -o bench model.v && vvp -n bench | head -1"), "PASS\n");
    QCOMPARE(shell(folder, "yosys -q -p 'read_verilog model.v; synth -top kiln_classifier; check -assert'"), "");

    QCOMPARE(Cli({"export", run, "--format", "html", "--examples", "--out", (folder / "page.html").c_str()}).status(),
             0);
    Browser browser(folder / "page.html");
    QCOMPARE(browser.evaluate("element('examples').children.length"), 20);
    browser.evaluate("element('examples').children[1].click()");
    VERIFY_CONTAINS(browser.textOf("reading"), "Its true class is “1”");
    QCOMPARE(browser.problems(), QStringList());
  }

  void thePadClassifiesAsItIsDrawnOn() {
    const TensorFile model = trainedOnLines("wired 300, groupsum 4");
    const data::Schema schema = data::Schema::fromJson(model.text("schema"), "");
    const auto drawn = [&](const data::Stroke& stroke) {
      data::Cases cases = drawnPicture(schema, {stroke}, true);
      cases.labels = {"0"};
      return predictedFor(model, cases).at(0);
    };
    Browser browser(exportedFile(model, ModelFormat::Html));
    QCOMPARE(browser.evaluate("model.examples.length"), 0);
    QCOMPARE(browser.textOf("answer"), "–");
    browser.drag("pad", {0.1, 0.2}, {0.4, 0.2});
    QCOMPARE(browser.textOf("answer"), "0");
    QVERIFY(largestDifference(shownShares(browser), drawn({{1.2, 2}, {4.8, 2}})) < 1e-5);

    for (const Qt::Key key : {Qt::Key_Delete, Qt::Key_Space, Qt::Key_Down, Qt::Key_Down, Qt::Key_Down})
      browser.press(key);
    QCOMPARE(browser.textOf("answer"), "1");
    QVERIFY(largestDifference(shownShares(browser), drawn({{4.8, 2}, {4.8, 5}})) < 1e-5);

    const Path picture = writeScratchFile("leaning.png", pngOf(linePictures(3, 5), 2));
    browser.chooseFile("file", picture);
    QVERIFY(browser.await("element('answer').textContent === '2'"));
    QVERIFY(largestDifference(shownShares(browser), predicted(model, picture).at(0)) < 1e-5);
    browser.chooseFile("file", writeScratchFile("notes.png", "no picture"));
    QVERIFY(browser.await("element('error').textContent.startsWith('notes.png is not a picture')"));
    QCOMPARE(browser.textOf("answer"), "–");

    browser.becomePhone();
    QVERIFY(browser.fitsPhone());
    browser.drag("pad", {0.1, 0.8}, {0.9, 0.8});
    QVERIFY(browser.await("element('answer').textContent === '0'"));
    QCOMPARE(browser.problems(), QStringList());
  }
};

KILN_SUITE(ClassifierExportTest);

}  // namespace kiln::test::classifier_export

#include "classifier_export_test.moc"

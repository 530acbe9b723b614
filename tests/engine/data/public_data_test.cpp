#include <numeric>

#include "engine/automata/goals/picture.h"
#include "engine/data/dataset.h"
#include "engine/io/picture.h"
#include "engine/io/recording.h"
#include "tests/support/experiments.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

Path publicFile(const std::string& name) { return referenceFolder() / "data" / name; }

data::Dataset whole(const std::string& name, bool sequential = false) {
  data::Settings settings;
  settings.train = publicFile(name);
  settings.validationShare = settings.testShare = 0;
  return loadDataset(settings, {.sequential = sequential});
}

double sizeOf(const auto& values) {
  return std::accumulate(values.begin(), values.end(), 0.0,
                         [](double sum, double value) { return std::isnan(value) ? sum : sum + std::abs(value); });
}

}  // namespace

/// The sounds are in the spectra suite, the patterns in play, and the Logicars circuit in proof.
class PublicDataTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase() { SKIP_WITHOUT_REFERENCE(); }

  void series() {
    for (const auto& [name, count, channels, longest, gaps, first, total, classOne] :
         {std::tuple{"BasicMotions_TRAIN", 40, 6, 100, 0, 0.079106F, 61841.766, 0},
          {"BasicMotions_TEST", 40, 6, 100, 0, -0.740653F, 58233.254, 0},
          {"JapaneseVowels_TRAIN", 270, 12, 26, 0, 1.860936F, 15497.427, 30},
          {"JapaneseVowels_TEST", 370, 12, 29, 0, 1.635533F, 19892.292, 31},
          {"ItalyPowerDemand_TRAIN", 67, 1, 24, 0, -0.71051757F, 1348.515, 34},
          {"ItalyPowerDemand_TEST", 1029, 1, 24, 0, 0.47297301F, 20790.664, 513},
          {"GunPoint_TRAIN", 50, 1, 150, 0, -0.6478854F, 6842.795, 24},
          {"GunPoint_TEST", 150, 1, 150, 0, -1.1250133F, 20280.336, 76},
          {"ACSF1_TRAIN", 100, 1, 1460, 0, -0.58475375F, 123252.974, 10},
          {"ACSF1_TEST", 100, 1, 1460, 0, -0.57796699F, 122436.026, 10},
          {"DodgerLoopGame_TRAIN", 20, 1, 288, 65, 7.F, 118612.0, 10},
          {"DodgerLoopGame_TEST", 138, 1, 288, 272, 2.F, 821127.0, 72},
          {"Covid3Month_TRAIN", 140, 1, 84, 0, 0.F, 589366.0, 0},
          {"Covid3Month_TEST", 61, 1, 84, 0, 0.F, 164844.0, 0}}) {
      const data::Cases cases = whole("timeseries/" + std::string(name) + ".ts", true).train.raw;
      QVERIFY2(
          cases.count() == count && cases.channels == channels && cases.longest() == longest && cases.gaps() == gaps,
          name);
      QVERIFY2(cases.values[0] == first && std::abs(sizeOf(cases.values) - total) < 0.01, name);
      QCOMPARE(std::ranges::count(cases.labels, "1"), classOne);
    }
    QVERIFY(std::abs(sizeOf(whole("timeseries/Covid3Month_TRAIN.ts", true).train.raw.targets) - 5.165668) < 1e-5);
  }

  void singleSeries() {
    for (const auto& [name, target, rows, gaps, total] : {std::tuple{"Airline", "Passengers", 144, 0, 40363.0},
                                                          {"sunspots", "SUNACTIVITY", 309, 0, 15373.4},
                                                          {"co2", "co2", 2284, 59, 756816.5}}) {
      const std::string file = "timeseries/" + std::string(name) + ".csv";
      const data::Source source = data::readSource(publicFile(file));
      QCOMPARE(source.table()->rows(), rows);
      QVERIFY2(std::abs(sizeOf(source.table()->columns[1].numbers.all()) - total) < 0.01, name);
      QCOMPARE(whole(file).schema.target, target);
      QCOMPARE(whole(file).gaps, gaps);
    }
  }

  void tables() {
    for (const auto& [name, inputs, rows, classOne] : {std::tuple{"monks-1.train", 6, 124, 62},
                                                       {"monks-1.test", 6, 432, 216},
                                                       {"monks-2.train", 6, 169, 64},
                                                       {"monks-2.test", 6, 432, 142},
                                                       {"monks-3.train", 6, 122, 60},
                                                       {"monks-3.test", 6, 432, 228},
                                                       {"optdigits.tra", 64, 3823, 389},
                                                       {"optdigits.tes", 64, 1797, 182}}) {
      const data::Dataset dataset = whole("tables/" + std::string(name));
      QCOMPARE(dataset.schema.columns.size(), inputs);
      QCOMPARE(dataset.train.count(), rows);
      QCOMPARE(std::ranges::count(dataset.train.raw.labels, "1"), classOne);
    }
    QCOMPARE(sizeOf(whole("tables/optdigits.tra").train.raw.values), 1204758.0);
    QCOMPARE(sizeOf(whole("tables/optdigits.tes").train.raw.values), 561718.0);
  }

  void pictures() {
    for (const auto& [name, white, blue, alpha, greenAtSpot] : {std::tuple{"basn0g01", 255, 127500, 261120, 255},
                                                                {"basn0g04", 255, 121856, 261120, 119},
                                                                {"basn0g08", 255, 130056, 261120, 202},
                                                                {"basn0g16", 65535, 37857070, 67107840, 50688},
                                                                {"basn2c08", 255, 195840, 261120, 203},
                                                                {"ibasn2c08", 255, 195840, 261120, 203},
                                                                {"basn2c16", 65535, 11534120, 67107840, 46509},
                                                                {"basn3p02", 255, 65280, 261120, 255},
                                                                {"ibasn3p02", 255, 65280, 261120, 255},
                                                                {"basn3p08", 255, 114112, 261120, 153},
                                                                {"basn4a08", 255, 130080, 130080, 180},
                                                                {"basn6a08", 255, 96992, 130080, 255},
                                                                {"basn6a16", 65535, 16776692, 20971780, 65535},
                                                                {"ftbbn3p08", 255, 173374, 145350, 121},
                                                                {"ftbrn2c08", 255, 173409, 145605, 121},
                                                                {"ftbwn0g16", 65535, 45185017, 37420485, 31097}}) {
      const Array rgba = readPicture(publicFile("images/" + std::string(name) + ".png"));
      std::array<int64_t, 4> sums{};
      for (int64_t i = 0; i < rgba.size(); ++i) sums.at(i % 4) += std::lround(white * rgba.at(i));
      QVERIFY2(
          sums[2] == blue && sums[3] == alpha && std::lround(white * rgba.at(4 * (9 * 32 + 20) + 1)) == greenAtSpot,
          name);
    }
  }

  void targets() {
    const std::string target = publicFile("targets/lizard_20.png");
    const Array lizard = patternOf(overridden(
        Experiment(), {"task.kind=picture", "task.target=" + target, "task.width=20", "task.height=20"}, ""));
    QCOMPARE(std::ranges::count(lizard.floats(), 1), 120);
    const Array letter = readPicture(publicFile("targets/letter_g_16.png"));
    QCOMPARE(letter.shape(), (Shape{16, 16, 4}));
    QVERIFY(std::ranges::all_of(letter.floats(), [](float value) { return value == 0 || value == 1; }));
  }
};

KILN_SUITE(PublicDataTest);

}  // namespace kiln::test

#include "public_data_test.moc"

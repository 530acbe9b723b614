#include <QTest>

#include <cmath>
#include <numbers>

#include "engine/base/text.h"
#include "engine/data/dataset.h"
#include "engine/io/npy.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

using namespace data;

Settings unsplit(const Path& train) {
  Settings settings;
  settings.train = train;
  settings.validationShare = settings.testShare = 0;
  return settings;
}

QString refusalOf(const std::string& name, const std::string& content) {
  return messageOf<InputError>([&] { loadDataset(unsplit(writeScratchFile(name, content)), {}); });
}

/// A tenth of a second of a sine, as 16-bit PCM.
std::string wave(uint32_t rate, double frequency) {
  std::string bytes;
  const auto put = [&](uint32_t value, int size) {
    for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
  };
  bytes += "RIFF";
  put(36 + rate / 5, 4);
  bytes += "WAVEfmt ";
  for (const uint32_t field : {16U, 0x10001U, rate, 2 * rate, 0x100002U}) put(field, 4);
  bytes += "data";
  put(rate / 5, 4);
  for (uint32_t i = 0; i < rate / 10; ++i)
    put(static_cast<int>(16384 * std::sin(2 * std::numbers::pi * frequency * i / rate)), 2);
  return bytes;
}

}  // namespace

class DataTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void tablesAsPeopleSaveThemEqualACleanOne() {
    const Dataset clean =
        loadDataset(unsplit(writeScratchFile("a.csv", "x,colour,label\n1.5,red,a\n-2,blue,b\n,red,a\n4,blue,b\n")), {});
    QCOMPARE(clean.schema.featureNames(), (std::vector<std::string>{"x", "colour = blue", "colour = red"}));
    QCOMPARE(clean.gaps, 1);
    QCOMPARE(clean.train.encoded.series(2)[0], 0.F);
    for (const char* text : {"\xef\xbb\xbfx;colour;label\r\n1,5;red;a\r\n-2;blue;b\r\nNA;red;a\r\n;;\r\n4;blue;b\r\n",
                             "My measurements\n\nx\tcolour\tlabel\n1.5\tred\ta\n-2\tblue\tb\n?\tred\ta\n4\tblue\tb",
                             "\"x\",\"colour\",\"label\"\n\"1,5\",\"red\",\"a\"\n-2, blue, b\nNaN,red,a\n4.0,blue,b\n",
                             " x  colour label\n 1.5 red a\n -2 blue b\n ? red a\n 4 blue b\n"}) {
      const Dataset saved = loadDataset(unsplit(writeScratchFile("b.csv", text)), {});
      QVERIFY2(
          saved.schema.toJson() == clean.schema.toJson() && saved.train.encoded.values == clean.train.encoded.values,
          text);
    }
    QVERIFY(Schema::fromJson(clean.schema.toJson(), "").channels == clean.schema.channels);
  }

  void brokenFilesNameThePlace() {
    VERIFY_CONTAINS(refusalOf("t.csv", "x,y\n1,a\n2,b\n3o,a\n4,b\n"), "t.csv:4: \"3o\" in column 1");
    VERIFY_CONTAINS(refusalOf("t.csv", "x,y,z\n5,?!,1\n2,3,0\n3,1,1\n4,2,0\n"), "t.csv:2:");
    VERIFY_CONTAINS(refusalOf("t.csv", "x,y\n1,a\n2,b\n3,a\n4,5,b\n"), "t.csv:5: has 3 cells");
    VERIFY_CONTAINS(refusalOf("t.csv", "x,y\n1,a\n2,a\n"), "every case has the label \"a\"");
    VERIFY_CONTAINS(refusalOf("t.xlsx", std::string("PK\0\0", 4)), "is not text");
    const std::string head = "@classLabel true a b\n";
    VERIFY_CONTAINS(refusalOf("s.ts", head + "@SERIESLENGTH 3\n@data\n1,2:a\n"),
                    "s.ts:4: has 2 steps, but the header says 3");
    VERIFY_CONTAINS(refusalOf("s.ts", head + "@dimensions 2\n@data\n1,2:a\n"), "has 1 channels");
    VERIFY_CONTAINS(refusalOf("s.ts", head + "@data\n1,2:c\n"), "\"c\" is not among");
    VERIFY_CONTAINS(refusalOf("s.ts", head + "@data\n1,2:3:a\n"), "different lengths");
    VERIFY_CONTAINS(refusalOf("s.ts", "@data\n1,2\n3,4\n"), "has no labels");
  }

  void seriesArePaddedAndLabelsMatchedByName() {
    Settings settings =
        unsplit(writeScratchFile("a.ts", "# note\n@ClassLabel TRUE up down\n@DATA\r\n1,?,3:up\n5,3:down\n"));
    settings.test =
        writeScratchFile("b.ts", "@classlabel true down side up\n@data\n9,NaN,NaN,0:down\n1:side\n2,3:up\n");
    const Dataset dataset = loadDataset(settings, {.sequential = true});
    QCOMPARE(dataset.schema.classes, (std::vector<std::string>{"down", "up"}));
    QCOMPARE(dataset.test.encoded.targets, (std::vector<float>{0, -1, 1}));
    QVERIFY(std::abs(dataset.schema.channels[0].mean - 14.0 / 5) < 1e-6);  // Of the training data alone.
    QCOMPARE(dataset.test.encoded.gaps(), 0);
    QCOMPARE(dataset.test.encoded.ends, (std::vector<int64_t>{4, 5, 7}));
    VERIFY_CONTAINS(joined(dataset.notes, "\n").c_str(), "\"side\"");
  }

  void aForecastIsSplitByTime() {
    std::string text = "date,v\n";
    for (int i = 0; i < 100; ++i) text += "d" + std::to_string(i) + "," + std::to_string(i) + "\n";
    Settings settings;
    settings.train = writeScratchFile("t.csv", text);
    settings.window = 5;
    settings.horizon = 3;
    const Dataset dataset = loadDataset(settings, {.sequential = true});
    QCOMPARE(dataset.schema.goal, Goal::Forecast);
    QCOMPARE(dataset.train.raw.targets.back() + 1, dataset.validation.raw.targets.front());
    QCOMPARE(dataset.validation.raw.targets.back() + 1, dataset.test.raw.targets.front());
    QCOMPARE(dataset.test.raw.targets.back(), 99.F);
    QCOMPARE(dataset.train.raw.series(0).back() + 1, dataset.train.raw.targets.front());
  }

  void classesAreSplitInProportionAndCodedAsBits() {
    std::string text = "id,v,class\n";
    for (int i = 0; i < 100; ++i) text += std::to_string(i) + "," + std::to_string(i % 3) + (i < 20 ? ",1\n" : ",2\n");
    Settings settings;
    settings.train = writeScratchFile("t.csv", text);
    for (const auto& [encoding, bits] :
         {std::pair{Encoding::Thermometer, std::vector<float>{1, 0}}, {Encoding::OneHot, {0, 1, 0}}}) {
      const Dataset dataset = loadDataset(settings, {.encoding = encoding});
      QCOMPARE(std::ranges::count(dataset.test.raw.labels, "1"), 4);
      QCOMPARE(std::ranges::count(dataset.validation.raw.labels, "2"), 12);
      QCOMPARE(dataset.train.count(), 65);
      VERIFY_CONTAINS(joined(dataset.notes, "\n").c_str(), "column id is left out");
      Cases one;
      one.add(std::vector{1.F});
      QCOMPARE(encode(one, dataset.schema).values, bits);
    }
  }

  void arraysTakeTheirLabelsFromASecondFile() {
    const Path folder = scratchFolder();
    writeNpy(folder / "x.npy", StoredTensor::of(Array({2, 2, 2}, {1, 2, 3, 4, 5, 6, 7, 8})));
    writeNpy(folder / "y.npy", StoredTensor::of(Array({2}, {0.5, 2})));
    Settings settings = unsplit(folder / "x.npy");
    settings.trainLabels = folder / "y.npy";
    const Dataset dataset = loadDataset(settings, {.sequential = true});
    QCOMPARE(dataset.schema.goal, Goal::Regress);
    QCOMPARE(dataset.train.encoded.targets, (std::vector<float>{-1, 1}));
    QCOMPARE(dataset.schema.channels.at(1).mean, 5.0);
    settings.trainLabels = writeScratchFile("y.txt", "1\n2\n3\n");
    VERIFY_CONTAINS(messageOf<InputError>([&] { loadDataset(settings, {}); }), "3 labels for the 2 cases");
  }

  void soundsAreBroughtToOneRate() {
    const Path folder = scratchFolder();
    for (const char* name : {"low", "shrill"}) std::filesystem::create_directory(folder / name);
    replaceFile(folder / "low/a.wav", wave(8000, 440));
    replaceFile(folder / "low/b.WAV", wave(22050, 440));
    replaceFile(folder / "low/._a.wav", "not a sound");
    replaceFile(folder / "shrill/c.wav", wave(22050, 7000));
    const Cases cases = loadDataset(unsplit(folder), {.sequential = true}).train.raw;
    QCOMPARE(cases.labels, (std::vector<std::string>{"low", "low", "shrill"}));
    QCOMPARE(cases.ends, (std::vector<int64_t>{800, 1600, 2400}));
    for (int i = 20; i < 780; ++i)
      QVERIFY(std::abs(cases.series(1)[i] - cases.series(0)[i]) < 0.005 && std::abs(cases.series(2)[i]) < 0.005);
  }

  void wordsKeepEveryLetter() {
    const auto labelsIn = [](const std::string& text) { return Table::parse(text, "").columns.at(0).texts(); };
    using Words = std::vector<std::string>;
    QCOMPARE(labelsIn("kind,x\n\"say \"\"hi\"\"\",1\n5\" nail,2\n# a note\n#ff0000,3\n"),
             (Words{"say \"hi\"", "5\" nail", "#ff0000"}));
    QCOMPARE(labelsIn("kind,x\n\x80,1\n\xe9,2\n"), (Words{"€", "é"}));
    QCOMPARE(labelsIn(std::string("\xff\xfek\0,\0x\0\n\0\x3d\xd8\x31\xdc,\0"
                                  "1\0\n\0\x3d\xd8\x36\xdc,\0"
                                  "2\0",
                                  28)),
             (Words{"🐱", "🐶"}));
    const Dataset mixed = loadDataset(unsplit(writeScratchFile("t.csv", "x,y\n3,Up\n1,up\n2,down\n")), {});
    VERIFY_CONTAINS(joined(mixed.notes, "\n").c_str(), "both \"Up\" and \"up\"");
    QCOMPARE(Table::parse("#,x\n1,5\n2,3\n", "").columns.at(1).name, "x");
  }
};

KILN_SUITE(DataTest);

}  // namespace kiln::test

#include "data_test.moc"

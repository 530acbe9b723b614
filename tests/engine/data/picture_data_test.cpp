#include <QTest>

#include "engine/data/dataset.h"
#include "engine/io/npy.h"
#include "tests/support/exports.h"
#include "tests/support/pictures.h"
#include "tests/support/suite.h"

namespace kiln::test::picture_data {
namespace {

struct Read {
  explicit Read(const Path& path, const data::Reading& reading = {}) {
    data::Source source = data::readSource(path, {}, reading);
    cases = std::get<data::Cases>(std::move(source.content));
    for (const std::string& note : source.notes) notes += QString::fromStdString(note) + "\n";
  }

  data::Cases cases;
  QString notes;
};

QString faultOf(const Path& path, const data::Reading& reading = {}) {
  return messageOf<InputError>([&] { data::readSource(path, {}, reading); });
}

data::Cases changed(data::Cases cases, int channels, const std::function<std::vector<uint8_t>(uint8_t)>& change) {
  std::vector<uint8_t> bytes;
  for (const uint8_t value : *cases.pixels) std::ranges::copy(change(value), std::back_inserter(bytes));
  cases.channels = channels;
  cases.setPixels(bytes);
  return cases;
}

const data::Reading asPictures{.order = data::ArrayOrder::Pictures};

}  // namespace

class PictureDataTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void anIdxFileReadsAlikeHoweverItIsPackedOrNamed() {
    const data::Cases lines = linePictures(9);
    for (const QString change : {"true", "gzip *", "gzip *labels*", "mv *labels* TRAIN_labels.idx1-ubyte"}) {
      const Path folder = scratchFolder();
      writeIdxPictures(folder, "train", lines);
      writeIdxPictures(folder, "t10k", linePictures(4));
      QCOMPARE(shell(folder, "mkdir .other && mv t10k* .other && " + change + " && mv .other/* ."), "");
      const Read read(folder / shell(folder, "ls train-images*").trimmed().toStdString());
      QCOMPARE(*read.cases.pixels, *lines.pixels);
      QCOMPARE(read.cases.labels, lines.labels);
      QCOMPARE(read.cases.picture, (data::PictureSize{10, 12}));
      QCOMPARE(read.notes, "");
    }
  }

  void aBrokenIdxFileIsNamed() {
    const Path folder = scratchFolder();
    const Path file = writeIdxPictures(folder, "train", linePictures(9));
    const std::string whole = readFile(file);
    VERIFY_CONTAINS(faultOf(folder / "train-labels-idx1-ubyte"), "holds labels; give the file of pictures");
    VERIFY_CONTAINS(faultOf(writeScratchFile("a", whole.substr(0, 500))), "holds 484 of its 1080 values");
    VERIFY_CONTAINS(faultOf(writeScratchFile("a", whole.substr(0, 9))), "cut short in its header");
    VERIFY_CONTAINS(faultOf(writeScratchFile("a", whole + "x")), "holds more than its header's shape");
    VERIFY_CONTAINS(faultOf(writeScratchFile("a", idxOf({2'000'000'000, 28, 28}, {}))), "past the limit");
    VERIFY_CONTAINS(faultOf(writeScratchFile("a", std::string(whole).replace(2, 1, "\x0d"))),
                    "other numbers than bytes");
    QCOMPARE(shell(folder, "gzip -c *images* | head -c -3 > cut.gz"), "");
    VERIFY_CONTAINS(faultOf(folder / "cut.gz"), "damaged");
    replaceFile(folder / "train-labels-idx1-ubyte", idxOf({2}, std::array<uint8_t, 2>{}));
    VERIFY_CONTAINS(faultOf(file), "has 2 labels for the 9 cases");
    std::filesystem::remove(folder / "train-labels-idx1-ubyte");
    data::Settings unlabelled;
    unlabelled.train = file;
    VERIFY_CONTAINS(messageOf<InputError>([&] { data::loadDataset(unlabelled, {}); }), "has no labels");
  }

  void aFolderIsReadByClassAndOtherSizesAreFitted() {
    const data::Cases lines = linePictures(9);
    const Path folder = scratchFolder();
    writePictureClasses(folder, lines);
    replaceFile(folder / "README.txt", "Lines.");
    replaceFile(folder / "0" / "000.png", pngOf(lines, 0, 3));
    std::filesystem::rename(folder / "1" / "001.png", folder / "1" / "001.PNG");
    const Read read(folder);
    const data::Cases expected = lines.subset(std::array{0, 3, 6, 1, 4, 7, 2, 5, 8});
    QCOMPARE(*read.cases.pixels, *expected.pixels);
    QCOMPARE(read.cases.labels, expected.labels);
    QCOMPARE(read.cases.nameOf(3), "1/001.PNG");
    VERIFY_CONTAINS(read.notes, "fitted 1 picture of another size to 12×10");
    QCOMPARE(Read(folder, {.pictures = {.width = 6}}).cases.picture, (data::PictureSize{5, 6}));

    replaceFile(folder / "0" / "003.png", pngOf(lines, 3).substr(0, 60));
    replaceFile(folder / "2" / "008.png", "");
    VERIFY_CONTAINS(faultOf(folder), "0/003.png: is cut short");
    VERIFY_CONTAINS(faultOf(folder), "2/008.png: is not a PNG");
  }

  void aNarrowPictureIsFilledOutWithItsOwnGround() {
    data::Cases paper{.picture = {4, 2}};
    paper.setPixels(std::vector<uint8_t>(8, 230));
    const Read read(writeScratchFile("a.png", pngOf(paper, 0)), {.pictures = {.width = 4, .height = 4}});
    QCOMPARE(*read.cases.pixels, std::vector<uint8_t>(16, 230));
  }

  void colourIsKeptIfAnyPictureHasIt() {
    const data::Cases grey = linePictures(3);
    const data::Cases red = changed(grey, 3, [](uint8_t value) { return std::vector<uint8_t>{value, 0, 0}; });
    const Path folder = scratchFolder();
    writePictureClasses(folder, grey);
    QCOMPARE(Read(folder).cases.channels, 1);
    replaceFile(folder / "1" / "001.png", pngOf(red, 1));
    const data::Cases mixed = Read(folder).cases;
    const data::Cases tripled = changed(grey, 3, [](uint8_t value) { return std::vector<uint8_t>(3, value); });
    for (const int index : {0, 1, 2})
      QVERIFY(std::ranges::equal(mixed.pixelsOf(index), (index == 1 ? red : tripled).pixelsOf(index)));
    const Read forced(folder, {.pictures = {.colour = data::Colour::Grey}});
    QCOMPARE(forced.cases.pixelsOf(1)[0], std::lround(0.299 * grey.pixelsOf(1)[0]));
    VERIFY_CONTAINS(forced.notes, "turned 1 picture from colour to grey");
  }

  void anArrayOfAnyScaleGivesTheSameBytes() {
    const data::Cases lines = linePictures(6);
    const auto saved = [&](const Shape& shape, float scale) {
      Array values({DType::F32, shape});
      for (int64_t at = 0; at < values.size(); ++at)
        values.floats()[at] = scale * static_cast<float>((*lines.pixels)[at]);
      Path file = scratchFolder() / "x.npy";
      writeNpy(file, StoredTensor::of(values));
      return file;
    };
    QCOMPARE(*Read(saved({6, 10, 12}, 1), asPictures).cases.pixels, *lines.pixels);
    const Read shares(saved({6, 10, 12, 1}, 1.F / 255), asPictures);
    QCOMPARE(*shares.cases.pixels, *lines.pixels);
    VERIFY_CONTAINS(shares.notes, "1 is taken as white");
    VERIFY_CONTAINS(faultOf(saved({6, 10, 12}, -1), asPictures), "pixels run from 0 to 1, or from 0 to 255");
    VERIFY_CONTAINS(faultOf(saved({6, 1, 10, 12}, 1), asPictures), "a last axis of up to 4 channels");
    VERIFY_CONTAINS(faultOf(saved({6, 10, 12, 1}, 1)), "data.axes=pictures");
  }

  void inkOnPaperIsInvertedForAModelOfTheOpposite() {
    data::Settings settings;
    settings.train = writeIdxPictures(scratchFolder(), "train", linePictures(30));
    const data::Schema schema = data::loadDataset(settings, {}).schema;
    QCOMPARE(data::Schema::fromJson(schema.toJson(), "").drawing, schema.drawing);
    QCOMPARE(schema.drawing.value_or(data::Schema::Drawing()).extent, 7);
    const data::Cases lines = linePictures(1, 7);
    const data::Cases paper = changed(lines, 1, [](uint8_t value) { return std::vector<uint8_t>(1, 255 - value); });
    const Path file = writeScratchFile("paper.png", pngOf(paper, 0, 2));
    data::Reading reading = schema.readingOfOthers();
    QCOMPARE(*Read(file, reading).cases.pixels, *lines.pixels);
    VERIFY_CONTAINS(Read(file, reading).notes, "inverted 1 picture");
    reading.pictures.mayInvert = false;
    QCOMPARE(*Read(file, reading).cases.pixels, *paper.pixels);
  }

  void mnistHasItsKnownCounts() {
    SKIP_WITHOUT_REFERENCE();
    const Read read(referenceFolder() / "data/mnist/t10k-images-idx3-ubyte.gz");
    QCOMPARE(read.cases.count(), 10'000);
    QCOMPARE(read.cases.labels[0], "7");
    QCOMPARE(std::ranges::count(read.cases.labels, "1"), 1135);
  }
};

KILN_SUITE(PictureDataTest);

}  // namespace kiln::test::picture_data

#include "picture_data_test.moc"
